package date

import (
	"math"
	"strings"
	"time"
)

// A clock is a time of day and what follows it.
type clock struct {
	since time.Duration // midnight, less the zone's offset
	form  Form
	zoned bool
	year  string // the date command writes it last
}

// cutClock parts a text before its hour.
func cutClock(text string) (day, clock string) {
	colon := strings.IndexByte(text, ':')
	if colon < 0 {
		return text, ""
	}
	start := colon
	for start > 0 && isDigit(text[start-1]) {
		start--
	}
	if colon-start == 4 && colon+1 < len(text) { // 10/Oct/2000:13:55:36, of a web server's log
		return text[:colon], text[colon+1:]
	}
	day = text[:start]
	if n := len(day); n > 1 && day[n-1]|0x20 == 't' && isDigit(day[n-2]) {
		day = day[:n-1]
	}
	return day, text[start:]
}

func readClock(text string) (c clock, ok bool) {
	hour, rest := cutNumber(text)
	minute, rest := cutNumber(strings.TrimPrefix(rest, ":"))
	if hour.digits == 0 || hour.digits > 2 || hour.value > 23 || minute.digits != 2 || minute.value > 59 {
		return c, false
	}
	c.since, c.form = time.Duration(hour.value)*time.Hour+time.Duration(minute.value)*time.Minute, Minute
	if after, has := strings.CutPrefix(rest, ":"); has {
		var second field
		if second, rest = cutNumber(after); second.digits != 2 || second.value > 60 {
			return c, false
		}
		c.since, c.form = c.since+time.Duration(second.value)*time.Second, Second
		if len(rest) > 1 && (rest[0] == '.' || rest[0] == ',') && isDigit(rest[1]) {
			var fraction field
			fraction, rest = cutNumber(rest[1:])
			c.since += time.Duration(fraction.value) * time.Duration(math.Pow10(9-fraction.digits))
		}
	}
	return c, c.readRest(rest, hour.value)
}

// readRest reads AM or PM, a zone and a year. A zone's name other than UTC must follow
// its offset, since CST alone could be any of three.
func (c *clock) readRest(text string, hour int) bool {
	offset := false
	for {
		if text = strings.TrimLeft(text, " \u202f"); text == "" {
			return true
		}
		word, rest := cutWord(text)
		switch word = strings.ToLower(word); {
		case word == "am" || word == "pm":
			if hour < 1 || hour > 12 {
				return false
			}
			if hour == 12 {
				c.since -= 12 * time.Hour
			}
			if word == "pm" {
				c.since += 12 * time.Hour
			}
		case word == "z" || word == "utc" || word == "gmt" || word != "" && offset:
			c.zoned = true
		case (text[0] == '+' || text[0] == '-') && !offset:
			if rest, offset = c.readOffset(text); !offset {
				return false
			}
		default:
			year, after := cutNumber(text)
			if year.digits != 4 || c.year != "" {
				return false
			}
			c.year, rest = text[:4], after
		}
		text = rest
	}
}

func (c *clock) readOffset(text string) (rest string, ok bool) {
	hours, rest := cutNumber(text[1:])
	var minutes field
	if hours.digits == 4 {
		hours, minutes = field{hours.value / 100, 2}, field{hours.value % 100, 2}
	} else if after, has := strings.CutPrefix(rest, ":"); has {
		minutes, rest = cutNumber(after)
	}
	offset := time.Duration(hours.value)*time.Hour + time.Duration(minutes.value)*time.Minute
	if text[0] == '+' {
		offset = -offset
	}
	c.since, c.zoned = c.since+offset, true
	return rest, hours.digits > 0 && hours.value <= 14 && minutes.value < 60
}
