package chart

import (
	"errors"
	"fmt"

	"github.com/assay/assay/render/exhibit"
	"github.com/assay/assay/stages/internal/data/sheet"
)

// placeRule reads the rule as a value of the measured column or, on a time axis, as a date.
func (p *plot) placeRule() error {
	column := p.out.Y
	if p.distribution() {
		column = p.out.X
	}
	u, _ := sheet.UnitOf(p.out.Units, column)
	if at, ok := sheet.Quantity(p.ruleText(), u); ok {
		p.out.Rule = &at
		return nil
	}
	if p.calendar != nil {
		if moment, err := sheet.OneDate(p.ruleText()); err == nil && moment.TimeOfDay() == (p.unitOf(p.x) == exhibit.TimeOfDay) {
			at := moment.Seconds()
			p.out.Rule, p.out.RuleIsDate = &at, true
			return nil
		}
	}
	advice := fmt.Sprintf("rule is a plain number, since the column %.60q ends in neither _ns nor _bytes", column)
	if u != exhibit.Number {
		advice = `rule is a number, or one with the column's unit, such as "2ms" or "1MB"`
	}
	if p.calendar != nil {
		advice += `; or a moment like those of x, such as "2024-03-05 14:30"`
	}
	return errors.New(advice)
}
