package classes

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"hash/fnv"
	"strings"

	"srmlab/cube/lazy"
	"srmlab/runner/internal/classes/classfile"
)

// mostParts bounds the arguments of a bootstrap method that count.
const mostParts = 256

var qualifiedName = lazy.Regexp(`^(?:[a-z][a-z0-9_]*[./]){2,}([A-Z][\w$]*)$`)

// normal spells out a class and those declared in it without their layout, their debugging tables and their packages.
// If it is loose, it also leaves out literals, and numbers the names that they declare. The names of what they use
// always count, so that wrappers of different things differ.
type normal struct {
	loose bool
	// family has the members of each class.
	family  map[string]map[string]bool
	numbers map[string]int
	// uses are the other classes that it mentions, in order, but for the runtime's.
	uses []string
	used map[string]bool
	// constants has the hashes of the present class's, or 0.
	constants []uint64
	out       []byte
	sum       hash.Hash
	hash      hash.Hash64
}

func normalise(family []*classfile.Class, loose bool) (digest string, uses []string) {
	n := normal{loose: loose, family: map[string]map[string]bool{}, numbers: map[string]int{}, used: map[string]bool{}, sum: sha256.New(), hash: fnv.New64a()}
	for _, c := range family {
		members := make(map[string]bool, len(c.Fields)+len(c.Methods))
		for _, list := range [][]classfile.Member{c.Fields, c.Methods} {
			for _, m := range list {
				members[m.Name] = m.Name != "<init>" && m.Name != "<clinit>"
			}
		}
		n.family[c.Name] = members
	}
	for _, c := range family {
		n.constants = make([]uint64, c.Constants())
		n.number(int(c.Flags&^0x20), len(c.Interfaces), len(c.Fields), len(c.Methods)) // 0x20 only tells old compilers from new.
		for _, name := range append([]string{c.Name, c.Super}, c.Interfaces...) {
			n.class(name)
		}
		for _, list := range [][]classfile.Member{c.Fields, c.Methods} {
			for _, m := range list {
				n.member(c, m)
				n.sum.Write(n.out)
				n.out = n.out[:0]
			}
		}
	}
	n.sum.Write(n.out)
	return hex.EncodeToString(n.sum.Sum(nil)[:16]), n.uses
}

func (n *normal) member(c *classfile.Class, m classfile.Member) {
	n.number(int(m.Flags), len(m.Code), len(m.Cases), len(m.Handlers))
	n.name(c.Name, m.Name)
	n.descriptor(m.Descriptor)
	n.constant(c, m.Value)
	for _, in := range m.Code {
		if n.loose && (in.Op.Pushes() || in.Op == classfile.Load && literal(c.Constant(int(in.Constant)))) {
			in = classfile.Instruction{Op: classfile.PushInt}
		} else if n.loose && in.Op == classfile.Increment {
			in.Value = 0
		}
		n.out = append(n.out, byte(in.Op))
		if in.Operand != 0 || in.Value != 0 || in.Target != 0 {
			n.out = append(n.out, 0xff) // No operation has this code.
			n.number(int(in.Operand), int(in.Value), int(in.Target))
		}
		if in.Constant != 0 {
			n.constant(c, int(in.Constant))
		}
	}
	for _, branch := range m.Cases {
		if n.number(branch.Target); !n.loose {
			n.number(branch.Key)
		}
	}
	for _, h := range m.Handlers {
		n.number(h.From, h.To, h.Target)
		n.class(h.Catches)
	}
}

func literal(k classfile.Constant) bool {
	return k.Tag == classfile.String || k.Tag >= classfile.Integer && k.Tag <= classfile.Double
}

// constant writes a hash of a constant, which is worked out once.
func (n *normal) constant(c *classfile.Class, index int) {
	if index >= len(n.constants) {
		return
	}
	if n.constants[index] == 0 {
		n.constants[index] = 1 // Its parts may lead back to it.
		start := len(n.out)
		n.spell(c, c.Constant(index))
		n.hash.Reset()
		n.hash.Write(n.out[start:])
		n.constants[index], n.out = n.hash.Sum64(), n.out[:start]
	}
	n.out = binary.LittleEndian.AppendUint64(n.out, n.constants[index])
}

func (n *normal) spell(c *classfile.Class, k classfile.Constant) {
	if literal(k) && n.loose {
		return
	}
	n.number(int(k.Tag), len(k.Parts))
	n.text(unshaded(k.Literal, c.Name))
	n.class(k.Class)
	n.name(k.Class, k.Name)
	n.descriptor(k.Descriptor)
	for _, part := range k.Parts[:min(len(k.Parts), mostParts)] {
		n.constant(c, part)
	}
}

// unshaded drops the package from a string that names a class, or something in the package of the class that holds it.
// Shading rewrites those too.
func unshaded(text, holder string) string {
	if strings.HasPrefix(text, "java") || !strings.ContainsAny(text, "./") {
		return text
	}
	if match := qualifiedName().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	if folder, _ := split(holder); strings.Contains(folder, "/") && len(text) >= len(folder) {
		if start := text[:len(folder)]; strings.ReplaceAll(start, ".", "/") == folder {
			return text[len(folder):]
		}
	}
	return text
}

func (n *normal) class(name string) {
	_, simple := split(name)
	switch _, own := n.family[name]; {
	case strings.HasPrefix(name, "[") && strings.HasSuffix(name, ";"):
		element := strings.TrimLeft(name, "[")
		n.number(len(name) - len(element))
		n.class(element[min(1, len(element)-1) : len(element)-1])
	case own && n.loose:
		n.numbered("/" + name)
	case own:
		n.text(simple)
	case name == "" || name[0] == '[' || strings.HasPrefix(name, "java/"):
		n.text(name)
	default:
		if n.text(simple); !n.used[name] {
			n.used[name], n.uses = true, append(n.uses, strings.Clone(name))
		}
	}
}

func (n *normal) descriptor(rest string) {
	for rest != "" {
		var before, class string
		before, rest, _ = strings.Cut(rest, "L")
		class, rest, _ = strings.Cut(rest, ";")
		n.text(before)
		n.class(class)
	}
}

func (n *normal) name(owner, name string) {
	if n.loose && n.family[owner][name] {
		n.numbered(name)
	} else if strings.HasPrefix(name, "$SwitchMap$") { // It goes on with an enum's package.
		n.text(name[strings.LastIndexByte(name, '$'):])
	} else {
		n.text(name)
	}
}

func (n *normal) numbered(name string) {
	if n.numbers[name] == 0 {
		n.numbers[name] = len(n.numbers) + 1
	}
	n.number(-n.numbers[name])
}

func (n *normal) number(numbers ...int) {
	for _, number := range numbers {
		n.out = binary.LittleEndian.AppendUint32(n.out, uint32(number))
	}
}

func (n *normal) text(text string) {
	n.number(len(text))
	n.out = append(n.out, text...)
}
