package render

import (
	"bufio"
	"fmt"
	"strings"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// latexText and latexMath spell characters in LaTeX without any package.
var latexText = map[rune]string{
	'\\': `\textbackslash{}`, '&': `\&`, '%': `\%`, '$': `\$`, '#': `\#`, '_': `\_`, '{': `\{`, '}': `\}`,
	'~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'[': "{[}", '*': "{*}", '"': `\texttt{"}`, '\'': `\textquotesingle{}`, '`': `\textasciigrave{}`,
	'…': `\ldots{}`, '–': `\textendash{}`, '—': `\textemdash{}`, '‘': "{`}", '’': "{'}", '“': "{``}", '”': "{''}", '\u00a0': "~",
	'─': `\textemdash{}`, '│': `\textbar{}`, '█': `\rule{.5em}{1.5ex}`, '░': `\rule{.5em}{.3ex}`, '°': `\textdegree{}`,
}

var latexMath = map[rune]string{
	'×': `\times`, '✗': `\times`, '✓': `\surd`, '≠': `\neq`, '≤': `\leq`, '≥': `\geq`, '≈': `\approx`, '±': `\pm`, '−': "-", '∞': `\infty`,
	'·': `\cdot`, '»': `\gg`, '«': `\ll`, '‹': `\langle`, '›': `\rangle`, '⧗': `\bowtie`, '↯': `\Downarrow`, '⊘': `\oslash`,
	'◇': `\diamond`, '●': `\bullet`, '•': `\bullet`, '○': `\circ`, '⚑': `\dagger`, '✎': `\ast`, '╲': `\backslash`, '∅': `\emptyset`,
	'→': `\rightarrow`, '←': `\leftarrow`, '↑': `\uparrow`, '↓': `\downarrow`, '↔': `\leftrightarrow`, '↕': `\updownarrow`, '↳': `\hookrightarrow`,
	'▸': `\triangleright`, '◂': `\triangleleft`, '▴': `\bigtriangleup`, '▾': `\bigtriangledown`,
	'├': `\vdash`, '┤': `\dashv`, '┬': `\top`, '┴': `\bot`, '┼': "+", '╭': `\lceil`, '┌': `\lceil`, '╰': `\lfloor`, '└': `\lfloor`,
	'╮': `\rceil`, '┐': `\rceil`, '╯': `\rfloor`, '┘': `\rfloor`, '₁': "_1", '₂': "_2", '²': "^2", '³': "^3",
	'Δ': `\Delta`, 'Σ': `\Sigma`, 'α': `\alpha`, 'β': `\beta`, 'δ': `\delta`, 'ε': `\varepsilon`, 'λ': `\lambda`, 'μ': `\mu`, 'µ': `\mu`, 'π': `\pi`, 'σ': `\sigma`,
}

// latexLetters are those beyond ASCII that LaTeX's default fonts have.
const latexLetters = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻżŽž"

// latex escapes text. A character that would stop pdfLaTeX is given by its number.
func latex(v any) string {
	var out strings.Builder
	last := ' '
	for _, r := range show.Text(Text(v)) {
		switch {
		case latexText[r] != "":
			out.WriteString(latexText[r])
		case latexMath[r] != "":
			out.WriteString("$" + latexMath[r] + "$")
		case r == last && (r == '-' || r == ','):
			out.WriteString("{}" + string(r)) // and no ligature
		case r == last && r == ' ':
			out.WriteString(`~`)
		case r < 0x80 || strings.ContainsRune(latexLetters, r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\texttt{<U+%04X>}`, r)
		}
		last = r
	}
	return out.String()
}

func printLaTeX(w *bufio.Writer, t action.Table) {
	if t.Title != "" {
		fmt.Fprintln(w, "%", show.Text(t.Title))
	}
	fmt.Fprintf(w, "\\begin{tabular}{%s}\n\\hline\n", alignments(t, "l", "r"))
	for y, row := range texts(t, latex) {
		fmt.Fprintf(w, "%s \\\\\n", strings.Join(row, " & "))
		if y == 0 {
			fmt.Fprintln(w, `\hline`)
		}
	}
	fmt.Fprintln(w, "\\hline\n\\end{tabular}")
}
