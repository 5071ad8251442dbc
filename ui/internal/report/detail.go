package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"srmlab/cube"
	"srmlab/query"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// What is shown of one abstraction.
const (
	maxClusters, maxRows, maxMembers, maxNotes = 12, 30, 8, 100
	maxSource, maxNote                         = 4000, 1000
	// maxDetails bounds all abstractions together, in bytes, at about what their markup takes.
	maxDetails = 8 << 20
)

// detail is one abstraction's clustered matrix.
type detail struct {
	ID, Name, Summary, Interface string
	Matrix                       table
	Clusters                     []cluster
	Notes                        table
}

type cluster struct {
	Name, Verdict, Members string
	// Source is that of the member called Shown.
	Shown, Source string
}

func (p *page) addDetails(ctx context.Context, s *action.Session, req Request, all []query.Summary) error {
	size := 0
	// Sources are read for many abstractions at once, since a query costs more than they do.
	for batch := range slices.Chunk(all[:min(len(all), req.Details)], 50) {
		var ids []cube.ID
		for _, a := range batch {
			for _, c := range shownClusters(a.Matrix) {
				ids = append(ids, a.Systems[c.Systems[0]].ID)
			}
		}
		sources, err := s.SourcesOf(ctx, ids)
		if err != nil {
			return err
		}
		for _, a := range batch {
			if size < maxDetails {
				d := detailOf(a, a.Oracle(req.Oracle), sources)
				d.ID, size = fmt.Sprint("a", len(p.Details)+1), size+d.size()
				p.Details = append(p.Details, d)
			}
		}
		if size >= maxDetails {
			break
		}
	}
	if n := len(all) - len(p.Details); n > 0 {
		p.leave("The matrices, sources and notes of the %d least disputed of the %d abstractions. A report with -a NAME shows any of them.", n, len(all))
	}
	return nil
}

func (d detail) size() (bytes int) {
	for _, row := range slices.Concat(d.Matrix.Rows, d.Notes.Rows) {
		for _, c := range row {
			bytes += len(c.Text) + 24
		}
	}
	for _, c := range d.Clusters {
		bytes += len(c.Source) + len(c.Members) + 200
	}
	return bytes + len(d.Interface) + 500
}

func shownClusters(m *query.Matrix) []query.Cluster {
	return m.Clusters[:min(len(m.Clusters), maxClusters)]
}

var signs = map[query.Verdict]string{query.Pass: "✓", query.Fail: "✗", query.Incomplete: "?", query.Unjudged: "·", query.Mixed: "✓✗"}

func detailOf(a query.Summary, o *query.Oracle, sources map[string]string) detail {
	m := a.Matrix
	d := detail{Name: cut(m.Name, maxCell), Interface: cut(strings.Join(strings.Fields(m.LQL), " "), 4*maxCell), Notes: notesOf(m)}
	d.Summary = fmt.Sprintf("%s in %s · %d pass · %d of %s tell clusters apart",
		show.Count(m.Observed(), "system"), show.Count(len(m.Clusters), "cluster"), a.Tally[query.Pass], a.Telling, show.Count(len(m.Rows), "row"))
	d.Matrix.Head = []cell{{Text: "call"}, {Text: cut(o.Name, maxCell)}}
	for _, c := range shownClusters(m) {
		verdict, first := m.ScoreOf(o, c.Systems).Verdict, m.Systems[c.Systems[0]]
		name := fmt.Sprintf("C%d ×%d %s", c.Number, len(c.Systems), signs[verdict]) + labelsOf(m, c)
		var members []string
		for _, system := range c.Systems[:min(len(c.Systems), maxMembers)] {
			members = append(members, cut(m.Systems[system].Label, 60))
		}
		if more := len(c.Systems) - len(members); more > 0 {
			members = append(members, fmt.Sprint("and ", more, " more"))
		}
		d.Matrix.Head = append(d.Matrix.Head, cell{Text: name, Class: string(verdict)})
		d.Clusters = append(d.Clusters, cluster{name, string(verdict), strings.Join(members, ", "), cut(first.Label, maxCell), listing(sources[first.Digest])})
	}
	rows := tellingFirst(m)
	for _, row := range rows {
		d.Matrix.Rows = append(d.Matrix.Rows, rowOf(m, o, row))
	}
	d.Matrix.LeftOut = leftOut(part{len(rows), a.Telling, "telling rows"}, part{len(d.Clusters), len(m.Clusters), "clusters, the smallest"})
	return d
}

// tellingFirst picks the telling rows to show, in their order. Those that part
// clusters which no earlier row did have precedence, so that no two columns look alike needlessly.
func tellingFirst(m *query.Matrix) (rows []int) {
	clusters := shownClusters(m)
	parted := map[[2]int]bool{}
	var others []int
	for _, row := range m.Telling() {
		known := len(parted)
		for i, a := range clusters {
			for _, b := range clusters[:i] {
				if !m.Same(row, a.Systems[0], b.Systems[0]) {
					parted[[2]int{a.Number, b.Number}] = true
				}
			}
		}
		if len(parted) > known {
			rows = append(rows, row)
		} else {
			others = append(others, row)
		}
	}
	rows = append(rows, others...)
	return slices.Sorted(slices.Values(rows[:min(len(rows), maxRows)]))
}

func rowOf(m *query.Matrix, o *query.Oracle, row int) []cell {
	r := m.Rows[row]
	cells := []cell{{Text: cut(r.Call, maxCell)}, {Text: "·", Class: "oracle"}}
	if test := m.Tests[r.Test]; test.Name != r.Call {
		cells[0].Text = fmt.Sprintf("%s · %d: %s", cut(test.Name, 40), r.Number, cells[0].Text)
	}
	if o.Expected[row] != nil {
		cells[1].Text = cut(show.Output(*o.Expected[row]), maxCell)
	}
	for _, c := range shownClusters(m) {
		shown := cell{Text: cut(show.Output(m.Output(row, c.Systems[0])), maxCell)}
		switch verdict := m.Check(o, row, c.Systems[0]); {
		case verdict == query.Fail:
			shown = cell{Text: "≠ " + shown.Text, Class: "fail"}
		case verdict == query.Unjudged && !m.Same(row, c.Systems[0], m.Clusters[0].Systems[0]):
			shown = cell{Text: "Δ " + shown.Text, Class: "incomplete"}
		}
		cells = append(cells, shown)
	}
	return cells
}

func listing(source string) string {
	if len(source) <= maxSource {
		return strings.Join(show.Lines(source), "\n")
	}
	return fmt.Sprintf("%s\n… %d more bytes are left out", listing(strings.ToValidUTF8(source[:maxSource], "")), len(source)-maxSource)
}

func labelsOf(m *query.Matrix, c query.Cluster) (labels string) {
	for _, n := range m.Notes {
		if n.Kind == cube.OnCluster && n.Label != "" && slices.ContainsFunc(c.Systems, func(system int) bool { return m.Systems[system].Name == n.Name }) {
			labels += " " + n.Label
		}
	}
	return cut(labels, 60)
}

func notesOf(m *query.Matrix) table {
	t := table{Head: []cell{{Text: "on"}, {Text: "label"}, {Text: "note"}}}
	for _, n := range m.Notes[:min(len(m.Notes), maxNotes)] {
		on := fmt.Sprint(n.Kind, " ", n.Name)
		switch system := slices.IndexFunc(m.Systems, func(s cube.System) bool { return s.Name == n.Name }); {
		case system < 0 || n.Kind == cube.OnTest:
		case n.Kind == cube.OnCluster && m.ClusterOf(system) > 0:
			on = fmt.Sprint("cluster C", m.ClusterOf(system))
		default:
			on = "system " + m.Systems[system].Label
		}
		t.Rows = append(t.Rows, []cell{{Text: cut(on, maxCell)}, {Text: cut(n.Label, maxCell)}, {Text: cut(n.Text, maxNote)}})
	}
	t.LeftOut = leftOut(part{len(t.Rows), len(m.Notes), "notes"})
	return t
}
