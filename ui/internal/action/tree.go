package action

import (
	"context"
	"fmt"
	"slices"

	"srmlab/query"
)

// Dendrogram is one abstraction's clusters as a tree, a line for each.
type Dendrogram struct {
	Matrix *query.Matrix
	Lines  []TreeLine
	// Rows counts those compared, and Warning says if clusters were left out.
	Rows    int
	Warning string
}

// TreeLine is a leaf with its part of the drawing.
type TreeLine struct {
	query.Leaf
	Drawing string
	// JoinShare and NearestShare are the shares of equal rows. They have no Text where there is no such cluster.
	JoinShare, NearestShare Number
}

// Dendrogram arranges the clusters of one abstraction.
func (s *Session) Dendrogram(ctx context.Context, sc Scope) (Dendrogram, error) {
	m, err := s.Matrix(ctx, sc)
	if err != nil {
		return Dendrogram{}, err
	}
	return dendrogram(ctx, m)
}

func dendrogram(ctx context.Context, m *query.Matrix) (Dendrogram, error) {
	tree, err := m.Tree(ctx)
	d := Dendrogram{Matrix: m, Rows: tree.Rows}
	if len(tree.Leaves) < len(m.Clusters) {
		d.Warning = fmt.Sprintf("only the %d largest of %d clusters are compared", len(tree.Leaves), len(m.Clusters))
	}
	for i, drawing := range drawTree(tree.Leaves) {
		line := TreeLine{Leaf: tree.Leaves[i], Drawing: drawing}
		if line.Joins > 0 {
			line.JoinShare = shareOf(tree.Share(line.Height))
		}
		if line.Nearest > 0 {
			line.NearestShare = shareOf(tree.Share(float64(line.Differing)))
		}
		d.Lines = append(d.Lines, line)
	}
	return d, err
}

// treeLevels bounds the depths at which branches join in a drawing.
const treeLevels = 20

// drawTree puts the root on the left. Joins are placed by rank rather than to scale,
// since one cluster that differs everywhere would squeeze all others together.
func drawTree(leaves []query.Leaf) []string {
	const up, down, left, right = 1, 2, 4, 8
	var heights []float64
	lineOf := map[int]int{}
	for y, leaf := range leaves {
		if lineOf[leaf.Cluster] = y; y > 0 {
			heights = append(heights, -leaf.Height)
		}
	}
	slices.Sort(heights)
	heights = slices.Compact(heights)
	width := min(2*len(heights), treeLevels)
	arms := make([][treeLevels + 1]uint8, len(leaves))
	for y, leaf := range leaves {
		x := 0
		if y > 0 {
			rank, _ := slices.BinarySearch(heights, -leaf.Height)
			x = rank * width / len(heights)
			for above := lineOf[leaf.Joins]; above < y; above++ {
				arms[above][x] |= down
				arms[above+1][x] |= up
			}
		}
		for ; x < width; x++ {
			arms[y][x] |= right
			arms[y][x+1] |= left
		}
	}
	glyphs, lines := []rune(" │││─╯╮┤─╰╭├─┴┬┼"), make([]string, len(leaves))
	for y := range lines {
		for _, cell := range arms[y][:width+1] {
			lines[y] += string(glyphs[cell])
		}
	}
	return lines
}

// Trees lists a row a cluster, in the order of each abstraction's Dendrogram.
func (s *Session) Trees(ctx context.Context, sc Scope) (Table, error) {
	all, err := s.Matrices(ctx, sc)
	t := Table{
		Caption: "shares of equal rows: where a branch joins the one above (average linkage), and with the nearest cluster",
		Columns: []string{"abstraction", "tree", "cluster", "size", "joins", "join_share", "nearest", "share", "differing_rows", "user_label"},
	}
	for _, m := range all {
		d, err := dendrogram(ctx, m)
		if err != nil {
			return t, err
		}
		if d.Warning != "" {
			t.Caption += fmt.Sprintf("; in %s, %s", m.Name, d.Warning)
		}
		notes := m.Notebook()
		for _, line := range d.Lines {
			joins, nearest := []any{nil, nil}, []any{nil, nil, nil}
			if line.Joins > 0 {
				joins = []any{line.Joins, line.JoinShare}
			}
			if line.Nearest > 0 {
				nearest = []any{line.Nearest, line.NearestShare, line.Differing}
			}
			cluster := []any{m.Name, line.Drawing, line.Cluster, len(m.Clusters[line.Cluster-1].Systems)}
			t.add(slices.Concat(cluster, joins, nearest, []any{notes.Clusters[line.Cluster].Label()})...)
		}
	}
	return t, err
}
