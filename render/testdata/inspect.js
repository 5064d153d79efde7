// Lists what is wrong with the report on show, as an array of strings.
(() => {
  const problems = [];
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const name = (e) => JSON.stringify(e.textContent.slice(0, 40));
  const printing = matchMedia("print").matches;

  for (const fold of all("details")) {
    const content = fold.lastElementChild;
    if (printing && content && !content.checkVisibility()) problems.push(`folded in print: ${name(fold)}`);
    if (!printing) fold.open = true;
  }

  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) problems.push(`scrolls sideways: ${page.scrollWidth} > ${page.clientWidth}`);

  const ids = new Set();
  for (const e of all("[id]")) {
    if (ids.has(e.id)) problems.push(`id used twice: ${e.id}`);
    ids.add(e.id);
  }
  for (const a of all('a[href^="#"]')) {
    if (!ids.has(decodeURIComponent(a.hash.slice(1)))) problems.push(`link to nowhere: ${a.hash}`);
  }

  for (const svg of all("svg:not([aria-hidden])")) {
    if (svg.getAttribute("role") !== "img" || !svg.getAttribute("aria-label")) problems.push("chart without a text alternative");
    const frame = svg.getBoundingClientRect();
    if (frame.width === 0) continue;
    const chart = `${name(svg.closest(".exhibit"))}:`;
    if (!printing && 12 * frame.width / svg.viewBox.baseVal.width < 10) problems.push(`${chart} text below 10 px`);
    const boxes = all("text", svg).map((text) => [text, text.getBoundingClientRect()]);
    boxes.forEach(([text, a], i) => {
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1) {
        problems.push(`${chart} ${name(text)} is clipped`);
      }
      for (const [other, b] of boxes.slice(0, i)) {
        // A text's box includes space above and below its letters.
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        if (across > 1 && down > 2) problems.push(`${chart} ${name(text)} overlaps ${name(other)}`);
      }
    });
  }

  // WCAG 2 asks for a contrast of 4.5 to 1.
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => channels(colour).slice(0, 3)
    .map((c) => c / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
  const ground = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return channels(colour)[3] === 0 ? ground(e.parentElement) : colour;
  };
  const dark = matchMedia("screen and (prefers-color-scheme: dark)").matches;
  if (luminance(ground(document.body)) < 0.1 !== dark) problems.push("the page ignores the colour scheme");
  for (const e of all("body :not(title)")) {
    if (![...e.childNodes].some((n) => n.nodeType === Node.TEXT_NODE && n.data.trim())) continue;
    const style = getComputedStyle(e);
    const [low, high] = [luminance(e instanceof SVGElement ? style.fill : style.color), luminance(ground(e))].sort((a, b) => a - b);
    if ((high + 0.05) / (low + 0.05) < 4.5) problems.push(`faint text: ${name(e)}`);
  }
  return problems.slice(0, 20);
})()
