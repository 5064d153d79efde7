package sheet

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/assay/assay/stages/result"
)

func TestFileFindsTypes(t *testing.T) {
	for text, want := range map[string]string{
		"v\n2024-03-05T14:30:00+02:00\n2024-03-05 9:05":           "date 2024-03-05 12:30:00|2024-03-05 09:05:00",
		"v\n3/5/2024 2:30 PM\n3/25/2024 12:01:02.50 am":           "date 2024-03-05 14:30:00|2024-03-25 00:01:02.5",
		"v\n05.03.24\n25.03.24":                                   "date 2024-03-05|2024-03-25",
		"v\n\"Tue, Mar 5th, 2024\"\n5-Mar-24\n2024/3/5\nNA":       "date 2024-03-05|2024-03-05|2024-03-05|",
		"v\n10/Oct/2000:13:55:36 -0700\nMon Jan 2 15:04 UTC 2006": "date 2000-10-10 20:55:36|2006-01-02 15:04:00",
		"v\n2024-03-05 10:00:00 +0100 CET":                        "date 2024-03-05 09:00:00",
		"v\nMarch 2024\n2024-04":                                  "date 2024-03|2024-04",
		"v\n9:05\n2:30:01 pm":                                     "date 09:05|14:30:01",
		"v\n01/01/2024\n02/02/2024":                               "date 2024-01-01|2024-02-02",
		"v\n01/01/2024\n03/04/2024":                               `line 3: "03/04/2024" could be 3 April 2024 or 4 March 2024`,
		"v\n24/03/05":                                             `line 2: "24/03/05" could be 5 March 2024 or 24 March 2005`,
		"v\n13/01/2024\n01/13/2024":                               `line 3: the column "v" has both "13/01/2024" and "01/13/2024"`,
		"v\n2023-02-26\n2023-02-27\n2023-02-28\n2023-02-29":       `line 5: "2023-02-29" is not a date`,
		"v\n1.2.10\n1.26.8":                                       "text 1.2.10|1.26.8",
		"v\n07\n12":                                               "number 07|12",
		"v\n007\n12":                                              "text 007|12",
		"v\n9007199254740993\n1":                                  "integer 9007199254740993|1",
		"v\n\"$1,200.50\"\n-$3\nn/a":                              "number 1200.50|-3|",
		"v\n12 %\n0.5%":                                           "number 12|0.5",
		"v\n$1\n€2":                                               `line 3: "€2" is not in $`,
		"v\n12%\n0.5":                                             `line 3: "0.5" has no %`,
		"v\n12%\n15\n0":                                           "number 12|15|0",
		"v\n1.9\n1.20\n1.2":                                       `line 4: the column "v" has both 1.20 and 1.2`,
		"v\n1.2\n1.20\n1.234":                                     "number 1.2|1.20|1.234",
		"v\n1.20\n1.5\n1.20\n2.0\n2":                              "number 1.20|1.5|1.20|2.0|2",
		"Go version\n1.9\n1.20\n1.2":                              "text 1.9|1.20|1.2",
		"release\n2024.10\n2024.9":                                "text 2024.10|2024.9",
		"version\n1\n10":                                          "number 1|10",
		"v,n\na,1\nb,2\nTotal,7":                                  `line 4: the last row is called "Total", but`,
		"v;n;m\na;1000,5;1\nb;2000;2\nTotal;3.000,50;9":           "text a|b",
		"v,t,users\na,800 ms,4\nb,1.2 s,5\nTotal,2 s,7":           "text a|b",
		"v,t\na,800 ms\nb,1.2 s\nTotal,5 s":                       `line 4: the last row is called "Total", but`,
		"version\n9.0\n10.0\n11.5":                                "number 9.0|10.0|11.5",
		"v,n\na,1\nTotal,":                                        "text a",
		"v\n1\n2\ntimeout":                                        `line 4: "timeout" is not a number`,
		"v\nTRUE\nfalse":                                          "boolean true|false",
		"v,n\na,1\nTotal,1":                                       "text a",
		"v,n\na,1\ntotal,1\nb,2\ntotal,2":                         "text a|total|b|total",
	} {
		file := &File{Read: func(use func(io.Reader) error) error { return use(strings.NewReader(text)) }}
		s, err := file.CSV()
		if err != nil {
			if !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%q gives %v, want %s", text, err, want)
			}
			continue
		}
		var cells []string
		err = s.Each(func(row []string) error {
			cells = append(cells, row[0])
			return nil
		})
		if got := string(s.Types[0]) + " " + strings.Join(cells, "|"); err != nil || got != want {
			t.Errorf("%q gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestPackedRowsComeBackTheSame(t *testing.T) {
	cells := []string{"", "a\tb", `\t`, "x\r\ny\r", `\`, "é", strings.Repeat("long ", 300)}
	for _, columns := range [][]string{{"a"}, {"a", "b"}} {
		rows := result.Rows{Columns: columns}
		for i := range 6 * MaxShown { // enough for several blocks
			rows.Cells = append(rows.Cells, []string{cells[i%len(cells)], fmt.Sprint(i)}[:len(columns)])
		}
		s, err := StreamOf(rows, nil)
		if err != nil {
			t.Fatal(err)
		}
		table, err := Store(s)
		if err != nil || len(table.Rows) > 0 {
			t.Fatalf("%v, with %d records", err, len(table.Rows))
		}
		if back, err := table.Stream().Rows(nil); err != nil || !reflect.DeepEqual(back, rows) {
			t.Errorf("other rows come back: %v", err)
		}
		table.Packed[len(table.Packed)/2]++
		if _, err := table.Stream().Rows(nil); err == nil {
			t.Error("damage goes unnoticed")
		}
	}
}

func TestFilterComparesDates(t *testing.T) {
	rows := result.Rows{Columns: []string{"at"}, Cells: [][]string{{"29/02/2024 23:00"}, {"01/03/2024 12:00"}, {"02/03/2024 00:00"}, {""}}}
	for condition, want := range map[string]int{"at <= 2024-03-01": 2, "at == March 2024": 2, "at > 2024-03-01 11:00": 2, "at != 1 Mar 2024": 3} {
		if kept, err := Filter(rows, []string{condition}); err != nil || len(kept.Cells) != want {
			t.Errorf("%s keeps %v, %v", condition, kept.Cells, err)
		}
	}
}

func TestADoubtAboutDatesCountsOnlyWhereItMatters(t *testing.T) {
	column := func(cells string) (rows result.Rows) {
		rows.Columns = []string{"at"}
		for cell := range strings.FieldsSeq(cells) {
			rows.Cells = append(rows.Cells, []string{cell})
		}
		return rows
	}
	const alike, apart, dayFirst = "01/03/2024 01/01/2024 01/02/2024", "03/04/2024 04/03/2024", "25/03/2024 02/04/2024"
	const refused = -1
	for c, want := range map[[2]string]int{
		{apart, "at == 03/04/2024"}: 1, {alike, "at > 01/01/2024"}: 2, {dayFirst, "at < 01/04/2024"}: 1,
		{"13/01/2024 01/13/2024", "at != 13/01/2024"}: 1, {apart, "at > 03/04/2024"}: refused, {alike, "at < 2024-02-01"}: refused,
	} {
		if kept, err := Filter(column(c[0]), c[1:]); (err != nil) != (want == refused) || err == nil && len(kept.Cells) != want {
			t.Errorf("%q keeps %v, %v", c, kept.Cells, err)
		}
	}
	for cells, sorts := range map[string]bool{alike: true, dayFirst: true, apart: false} {
		if calendar, err := Chronology(column(cells), 0); (calendar != nil) != sorts || (err == nil) != sorts {
			t.Errorf("sorting %s: %v", cells, err)
		}
	}
}

func TestALabelKeepsItsSpelling(t *testing.T) {
	rows := result.Rows{Columns: []string{"candidate", "level", "price"}, Cells: [][]string{{"1.20", "10", "0.10"}, {"1.21", "1.5", "0.25"}}}
	if s, err := StreamOf(rows, nil, "candidate", "level"); err != nil || !reflect.DeepEqual(s.Types, []Type{Text, Numeric, Numeric}) {
		t.Errorf("got %v, %v", s.Types, err)
	}
}

func TestSamePackedLooksAtTheRows(t *testing.T) {
	pack := func(level int, text string) []byte {
		var out bytes.Buffer
		w, _ := gzip.NewWriterLevel(&out, level)
		_, _ = io.WriteString(w, text)
		_ = w.Close()
		return out.Bytes()
	}
	for other, want := range map[string]bool{"a\t0.3\n": true, "a\t0.30000000000000004\n": true, "a\t0.31\n": false, "b\t0.3\n": false, "a\t0.3\na\t0.3\n": false, "": false} {
		if SamePacked(pack(gzip.BestSpeed, "a\t0.3\n"), pack(gzip.NoCompression, other)) != want {
			t.Errorf("%q: want %v", other, want)
		}
	}
}
