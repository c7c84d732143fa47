package console

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/hushproc/hushproc/internal/audit"
	"github.com/hushproc/hushproc/internal/policy"
)

const (
	maxPanelRows = 8
	// A chart is 100 units high, and the least count still shows.
	chartHeight, leastBarHeight = 100, 3
)

// A measure picks the counters of one panel, and says how to break them down.
type measure struct {
	Title, Class string
	Columns      [2]string
	split        func(audit.Series) (row [2]string, counted bool)
}

var measures = [...]measure{
	{"Findings", "findings", [2]string{"Type", "Action"}, func(s audit.Series) ([2]string, bool) {
		return [2]string{s.Type, s.Action}, s.Kind == audit.Findings
	}},
	{"Refusals", "refusals", [2]string{"Code", "Tool"}, func(s audit.Series) ([2]string, bool) {
		return [2]string{s.Code, s.Tool}, s.Kind == audit.Messages && s.Outcome == audit.Refused
	}},
	{"Injection flags", "injections", [2]string{"Server", "Tool"}, func(s audit.Series) ([2]string, bool) {
		return [2]string{s.Server, s.Tool}, s.Kind == audit.Injections
	}},
	{"Canary alarms", "canaries", [2]string{"Server", "Tool"}, func(s audit.Series) ([2]string, bool) {
		return [2]string{s.Server, s.Tool}, s.Kind == audit.Canaries
	}},
}

type dashboardPage struct {
	frame
	Week   bool
	Panels []panel
	// Hours are those in which anything was counted, the latest first.
	Hours []hourRow
}

type panel struct {
	measure
	Total, Peak number
	Bars        []bar
	Rows        []panelRow
	// Rest is the sum of the rows that are left out.
	Rest number
}

type bar struct {
	Hour   time.Time
	Count  number
	Height int
}

type panelKey struct {
	Cells  [2]string
	Shadow bool
}

type panelRow struct {
	panelKey
	Count number
}

type hourRow struct {
	Hour   time.Time
	Counts [len(measures)]number
}

// A number prints with its thousands grouped.
type number int64

func (n number) String() string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func (v *visit) showDashboard() {
	if !v.isOperator() {
		v.showNotice(http.StatusForbidden, "For operators only", "The policy names them, under console.operators and console.operator_groups.")
		return
	}
	content, hours := dashboardPage{frame: v.frame("Dashboard"), Week: v.r.URL.Query().Get("span") == "week"}, 24
	if content.Week {
		hours *= 7
	}
	last := time.Now().UTC().Truncate(time.Hour)
	first := last.Add(-time.Duration(hours-1) * time.Hour)
	counts, err := audit.ReadCounts(v.r.Context(), v.Counters, first, last)
	if err != nil {
		v.showStoreDown(err)
		return
	}
	for _, m := range measures {
		content.Panels = append(content.Panels, m.panel(counts, first, hours))
	}
	for i := hours - 1; i >= 0; i-- {
		var row hourRow
		for column := range content.Panels {
			hour := content.Panels[column].Bars[i]
			row.Hour, row.Counts[column] = hour.Hour, hour.Count
		}
		if slices.Max(row.Counts[:]) > 0 {
			content.Hours = append(content.Hours, row)
		}
	}
	render(v, http.StatusOK, "dashboard.html", content)
}

func (m measure) panel(counts []audit.Count, first time.Time, hours int) panel {
	p := panel{measure: m, Bars: make([]bar, hours)}
	sums := map[panelKey]number{}
	for i := range counts {
		count := &counts[i]
		if cells, counted := m.split(count.Series); counted {
			hour := &p.Bars[count.Hour.Sub(first)/time.Hour]
			hour.Count += number(count.Count)
			p.Total, p.Peak = p.Total+number(count.Count), max(p.Peak, hour.Count)
			sums[panelKey{Cells: cells, Shadow: count.Mode == string(policy.Shadow)}] += number(count.Count)
		}
	}
	for i := range p.Bars {
		hour := &p.Bars[i]
		hour.Hour = first.Add(time.Duration(i) * time.Hour)
		if hour.Count > 0 {
			hour.Height = max(leastBarHeight, int(hour.Count*chartHeight/p.Peak))
		}
	}
	largestFirst := func(a, b panelKey) int {
		return cmp.Or(cmp.Compare(sums[b], sums[a]), slices.Compare(a.Cells[:], b.Cells[:]))
	}
	for i, key := range slices.SortedFunc(maps.Keys(sums), largestFirst) {
		if i < maxPanelRows {
			p.Rows = append(p.Rows, panelRow{panelKey: key, Count: sums[key]})
		} else {
			p.Rest += sums[key]
		}
	}
	return p
}
