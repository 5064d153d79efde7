package chart

import (
	"math"
	"time"

	"gonum.org/v1/plot"

	"github.com/assay/assay/render/exhibit"
)

const (
	secondsADay = 24 * 60 * 60
	// lastSecond is that of the year 9999. An axis that reaches further is one of plain numbers.
	lastSecond = 253402300799
)

func isCalendar(u exhibit.Unit) bool { return u == exhibit.Date || u == exhibit.TimeOfDay }

func instant(seconds float64) time.Time {
	return time.UnixMilli(int64(math.Round(seconds * 1000))).UTC()
}

// momentText writes a point in time with no more parts than it needs.
func momentText(seconds float64, u exhibit.Unit) string {
	t := instant(seconds)
	clock := "15:04:05.999"
	if t.Second() == 0 && t.Nanosecond() == 0 {
		clock = "15:04"
	}
	switch {
	case u == exhibit.TimeOfDay:
		return t.Format(clock)
	case math.Mod(seconds, secondsADay) == 0:
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateOnly + " " + clock)
}

// A period is the distance between two ticks in time. One of its fields is set.
type period struct{ seconds, months int }

var periods = []period{
	{seconds: 1}, {seconds: 5}, {seconds: 15}, {seconds: 30}, {seconds: 60}, {seconds: 2 * 60}, {seconds: 5 * 60}, {seconds: 15 * 60},
	{seconds: 30 * 60}, {seconds: 3600}, {seconds: 2 * 3600}, {seconds: 3 * 3600}, {seconds: 6 * 3600}, {seconds: 12 * 3600},
	{seconds: secondsADay}, {seconds: 2 * secondsADay}, {seconds: 7 * secondsADay}, {seconds: 14 * secondsADay},
	{months: 1}, {months: 2}, {months: 3}, {months: 6}, {months: 12}, {months: 2 * 12}, {months: 5 * 12}, {months: 10 * 12},
	{months: 20 * 12}, {months: 50 * 12}, {months: 100 * 12}, {months: 500 * 12}, {months: 2000 * 12},
}

// within returns the period's round times in a range, or a few more than an axis can have.
func (p period) within(low, high float64) (times []time.Time) {
	const monday = 4 * secondsADay // the first of 1970
	step := float64(p.seconds)
	first := instant(low)
	for i := 0; len(times) <= maxTicks+2; i++ {
		var t time.Time
		if p.months > 0 {
			months := (12*first.Year()+int(first.Month())-1)/p.months + i
			t = time.Date(0, time.Month(1+months*p.months), 1, 0, 0, 0, 0, time.UTC)
		} else {
			t = instant(monday + step*(math.Floor((low-monday)/step)+float64(i)))
		}
		if float64(t.Unix()) > high {
			break
		}
		if float64(t.Unix()) >= low {
			times = append(times, t)
		}
	}
	return times
}

// label names a tick, and leaves out the year or the day that the tick before has named.
func (p period) label(t, before time.Time, u exhibit.Unit) string {
	day, clock := "2 Jan", "15:04"
	if t.Year() != before.Year() {
		day = "2 Jan 2006"
	}
	if p.seconds < 60 {
		clock = "15:04:05"
	}
	switch {
	case p.months >= 12:
		return t.Format("2006")
	case p.months > 0:
		return t.Format(day[len("2 "):])
	case u == exhibit.TimeOfDay, p.seconds < secondsADay && t.YearDay() == before.YearDay() && !before.IsZero():
		return t.Format(clock)
	case p.seconds >= secondsADay || t.Unix()%secondsADay == 0:
		return t.Format(day)
	}
	return t.Format(day + " " + clock)
}

// calendarTicks returns the densest round times that fit. Values that are whole days get no hours.
func (r ruler) calendarTicks() []plot.Tick {
	for _, p := range periods {
		times := p.within(r.low, r.high)
		if len(times) > maxTicks+2 || p.months == 0 && p.seconds < secondsADay && r.Unit == exhibit.Date && !r.hours {
			continue
		}
		var ticks []plot.Tick
		var before time.Time
		for _, t := range times {
			ticks, before = append(ticks, plot.Tick{Value: float64(t.Unix()), Label: p.label(t, before, r.Unit)}), t
		}
		if len(ticks) == 0 {
			break
		}
		if r.fits(ticks) {
			return ticks
		}
	}
	middle := (r.low + r.high) / 2
	return []plot.Tick{{Value: middle, Label: momentText(middle, r.Unit)}}
}
