package sqlite

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/stages/internal/data/sheet"
	"github.com/assay/assay/stages/result"
)

func answer(ctx context.Context, text string) (*sheet.Table, error) {
	q, err := Parse(text)
	if err != nil {
		return nil, err
	}
	rows, err := sheet.StreamOf(result.Rows{
		Columns: []string{"name", "time_ns", "Size (bytes)", "ok", "zip", "id", "day"},
		Cells: [][]string{
			{"a", "1", "10", "true", "007", "9007199254740993", "31/01/2024"},
			{"a", "2", "", "false", "1", "1", "01/02/2024"},
			{"b'; --", "4", "30", "true", "2", "2", ""},
			{"b'; --", "8", "40", "true", "3", "3", "02/02/2024"},
		},
	}, nil)
	if err != nil {
		return nil, err
	}
	// The rows of a cell, with a word among numbers, and dates as a query gives them.
	odd := sheet.Stream{Columns: []string{"ms", "mixed", "since"}, Types: []sheet.Type{sheet.Text, sheet.Assorted, sheet.Text}, Count: 3}
	odd.Each = func(visit func([]string) error) error {
		for _, row := range [][]string{{"99", "7", "2024-03-05 09:00:00"}, {"100", "1", "2024-03-05 15:00:00"}, {"timeout", "inf", ""}} {
			if err := visit(row); err != nil {
				return err
			}
		}
		return nil
	}
	return q.Run(ctx, []Table{{"t", rows}, {"odd", odd}})
}

func TestAnswers(t *testing.T) {
	for text, want := range map[string]string{
		// The values of R's median, quantile, exp(mean(log(x))) and sd.
		"select median(time_ns), p95(time_ns) + 0, percentile(time_ns, 25), iqr(time_ns) from t": "3,7.4,1.75,3.25",
		"select round(geomean(time_ns), 6), round(sd(time_ns), 6), median(size_bytes) from t":    "2.828427,3.095696,30",
		"select sd(time_ns), median(time_ns) filter (where 0) from t where time_ns = 1":          ",",
		"select median(time_ns) over (rows 1 preceding) from t":                                  "1|1.5|3|6",
		"select time_ns / 2 from t order by 1 desc limit 2 offset 2":                             "1|0.5",
		"select zip, id, ok, date(day, '+1 day') from t limit 1 -- the end":                      "007,9007199254740993,true,2024-02-01",
		"select count(*) from t where ok":                                                        "3",
		"select count(*) from t where ok = 'true';":                                              "3",
		"select name, ';' from t where name like 'b%' group by 1":                                "b'; --,;",
		"select * from t natural join (select 8 as time_ns)":                                     "b'; --,8,40,true,3,3,2024-02-02",
		"with c as (select * from t) select count(*) from c, json_each('[1,2]')":                 "8",
		"select count(*) from t a join t b on a.name = b.name where 1":                           "8",
		"select date(time_ns, 'unixepoch') from t limit 1":                                       "1970-01-01",

		// A quotient of counts keeps its fraction. Other whole numbers divide as in any SQLite.
		"select sum(ok) / count(*), count(*) filter (where not ok) / 4, 1/count(*) over () from t": "0.75,0.25,1",
		"with c as (select sum(not ok) bad, count(*) as n from t) select 10 * bad / c.n from c":    "2.5",
		"select count(*) + 7 / 2, max(unixepoch(day)) / 1000000 * 1000000 from t":                  "7,1706000000",
		"select case when 1 then count(*) end / 8, case when count(*) then 7 / 2 end from t":       "0.5,3",
		"select mixed / 2 from odd limit 1":                                                        "3.5",
		"select typeof(mixed) from odd":                                                            "real|real|text",

		// A constant is read as the column's cells were.
		"select count(*) from t where day >= '31/01/2024' and '1 Feb 2024' >= t.day":                 "2",
		"select count(*) from t where day not in ('1 Feb 2024', '2 Feb 2024')":                       "1",
		"select count(*) from (select day as d from t) where d between 'Feb 1, 2024' and '2024/2/9'": "2",
		"select count(*) from odd where since < '2024-03-05T14:00:00+02:00'":                         "1",
		"select count(*) from t where strftime('%d/%m/%Y', day) = '01/02/2024'":                      "1",
		"select count(*) from t where ok != 'TRUE'":                                                  "1",
		"select case when ok then 'true' else 'false' end from t":                                    "true|false|true|true",
		"select case ok when 'false' then 'n' when 'true' then 'y' end from t":                       "y|n|y|y",
		"select count(*) from t where cast(zip as real) > 2 or 0 + zip > 2 or zip = 1":               "3",
		"select max(name), max(zip) from t":                                                          "b'; --,3",

		"values (1, 'x'), (2, null)": "1,x|2,",
		"select name from t where 0": "",
	} {
		table, err := answer(t.Context(), text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		var got []string
		for _, row := range sheet.RowsOf(table.Columns, table.Rows).Cells {
			for c := range row {
				row[c] = unit.Tidy(row[c])
			}
			got = append(got, strings.Join(row, ","))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s gives %q, want %s", text, got, want)
		}
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"select name,\ntime_ns,\n,zip from t":                    `line 3: near ",": syntax error`,
		"select name\nfrom t\nwhere t.nope = 1":                  "line 3: no such column: t.nope; t has name, time_ns",
		"select 1,\n\"nope\" from t":                             "line 2: no such column",
		"select 1,\nmode(name) from t":                           "line 2: no such function: mode",
		"select 1,\nname from t, t as u":                         "line 2: ambiguous column name",
		"select 1,\nmedian(name) from t":                         `line 2: median() needs numbers, and is given the text "a"`,
		"select 1,\navg(name) from t":                            `line 2: avg() needs numbers`,
		"select 1,\ndate(time_ns) from t":                        "line 2: date() needs dates, and the column \"time_ns\" holds numbers",
		"select strftime('%Y', t.name) from t":                   `strftime() needs dates, and the column "name" holds the text "a"`,
		"select percentile(time_ns, 101) from t":                 "from 0 to 100",
		"select 1 from t\nwhere day > 2024-01-31":                "line 2: the column \"day\" holds dates",
		"select 1 from t where day > '01/02/2024'":               "does not name one day",
		"select 1 from odd where ms > 10":                        `holds text, such as "timeout"`,
		"select min(ms) from odd":                                `min() needs numbers`,
		"select avg(mixed) from odd":                             `avg() needs numbers`,
		"select time_ns / 300 * 300 from t":                      "write floor(… / 300) * 300",
		"select unixepoch('subsec')":                             "clock",
		"select (1,\n(2":                                         "line 2: the query ends too soon",
		"select 1,\n'open":                                       "line 2: unrecognized token",
		"select name, name from t":                               "two columns",
		"select ?":                                               "missing",
		"-- nothing":                                             "empty",
		"select 1;\nselect 2":                                    "line 2: a query is one statement",
		"select 1; attach 'x.db' as x":                           "one statement",
		"\nvacuum into 'x.db'":                                   "line 2: a query only reads",
		"attach 'x.db' as x":                                     "only reads",
		"pragma temp_store = file":                               "only reads",
		"with c as (select 1) delete from t returning name":      "can only read",
		"with c as (select 1) insert into t (name) values ('x')": "can only read",
		"select * from pragma_database_list":                     "can only read",
		"select * from sqlite_dbpage":                            "can only read",
		"select load_extension('x')":                             "can only read",
		"select random()":                                        "chance",
		"select 1,\ndate('NOW')":                                 "line 2: date reads this machine's clock",
		"select strftime('%Y'), current_date":                    "clock",
		"select " + strings.Repeat("(", 1000):                    "nested",
	} {
		if _, err := answer(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %s", text, err, want)
		}
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("a query wrote %v", files)
	}
}

const endless = "with recursive n(i) as (select 1 union all select i + 1 from n) "

func TestTimeoutHoldsAfterTheFirstRow(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := answer(ctx, endless+"select i from n where i = 1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestTimeoutHoldsWithinOneStep(t *testing.T) {
	q, err := Parse("select * from t")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stuck := sheet.Stream{Columns: []string{"a"}, Types: []sheet.Type{sheet.Text}, Each: func(func([]string) error) error {
		cancel()
		<-t.Context().Done()
		return t.Context().Err()
	}}
	if _, err := q.Run(ctx, []Table{{"t", stuck}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	if err := countMemory(); err != nil {
		t.Fatal(err)
	}
	limitMemory(16 * unit.MB)
	defer limitMemory(maxMemory)
	for _, rest := range []string{"select zeroblob(10000) from n", "select i, hex(zeroblob(1000)) from n order by 1 desc", "select hex(zeroblob(9e7))"} {
		if _, err := answer(t.Context(), endless+rest); err == nil || !strings.Contains(err.Error(), "of memory") {
			t.Errorf("%s gives %v", rest, err)
		}
	}
}

func TestTables(t *testing.T) {
	for text, want := range map[string][]string{
		`select b, 'from c' from A /* from d */ -- join e`:                                  {"a"},
		`select * from a, "b-c" x left join [d] using (e, f) where g is distinct from h`:    {"a", "b-c", "d"},
		`select (select 1 from a), b from (select c, d from e) f, (g join h) order by i, j`: {"a", "e", "g", "h"},
		`with a as (select * from main.a), b(x) as (select 1) select * from b, c`:           {"a", "c"},
		`select 1 from a, json_each(a.b, c) where d in e and f in (g, h)`:                   {"a", "e"},
		`select a from b union select c, d from b join e on f(g, h), i`:                     {"b", "e", "i"},
	} {
		q, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, table := range q.Tables() {
			got = append(got, table.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}

func TestUnits(t *testing.T) {
	for text, want := range map[string]result.Units{
		"select time_ns, avg(time_ns), p95(time_ns) a, t.size_bytes as b from t":                      {"a": "ns", "b": "bytes"},
		"select count(time_ns), 1e9 / time_ns, time_ns / 1e6 as ms, time_ns * 2 as twice_ns from t":   {"count(time_ns)": "", "1e9 / time_ns": ""},
		"select max(time_ns) - min(time_ns) as a, time_ns + size_bytes as b, sum(time_ns)/2 c from t": {"a": "ns"},
		"select round(x, 1) as y from (select coalesce(time_ns, 0) as x from t)":                      {"y": "ns"},
		"with c as (select lag(time_ns) over (order by day) as x from t) select * from c":             {"x": "ns"},
		"select time_ns as a, time_ns as b from t union all select time_ns, count(*) from t":          {"a": "ns"},
		"select case when ok then time_ns else 0 end as a, time_ns > 1 as b from t":                   {"a": "ns"},
		"select time_ns / 1e6 as time_ns_ms, (select max(time_ns) from t) as top from t":              {"top": "ns"},
		"with a as (select count(*) v from t), b as (select time_ns v from t) select v from a":        {},
		"select time_ns * 2 as time_ns from t":                                                        {},
	} {
		table, err := answer(t.Context(), text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if !maps.Equal(table.Units, want) {
			t.Errorf("%s has the units %v, want %v", text, table.Units, want)
		}
	}
}

func TestDateFunctionsTakeAMonth(t *testing.T) {
	q, err := Parse("select strftime('%Y', month), date(b.month, '+1 month'), month from b")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := sheet.StreamOf(result.Rows{Columns: []string{"month"}, Cells: [][]string{{"July 2025"}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	got, err := q.Run(t.Context(), []Table{{"b", rows}})
	if err != nil {
		t.Fatal(err)
	}
	if cells := strings.Join(sheet.RowsOf(got.Columns, got.Rows).Cells[0], ","); cells != "2025,2025-08-01,2025-07" {
		t.Errorf("got %s", cells)
	}
}
