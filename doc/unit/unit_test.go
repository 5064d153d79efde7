package unit

import "testing"

func TestAShareShortOfTheWholeIsNotAllOfIt(t *testing.T) {
	for share, want := range map[float64]string{0.031: "3.1%", 0.999: "99.9%", 0.9995: "99.95%", 0.99987: "99.987%", 1 - 1e-16: "100%", 1: "100%", 1.0001: "100%"} {
		if got := Percent(share); got != want {
			t.Errorf("%v is %s, want %s", share, got, want)
		}
	}
}
