package classfile

import "slices"

// Op is an operation code.
type Op byte

// The operations that stand for a family, or that callers tell apart.
const (
	// PushInt stands for iconst, bipush and sipush, and Load for the three forms of ldc.
	PushInt       Op = 17
	Load          Op = 18
	Increment     Op = 132
	Switch        Op = 171
	InvokeSpecial Op = 183

	jump        Op = 167
	tableSwitch Op = 170
	wide        Op = 196
)

// Pushes reports whether it pushes a number that the instruction itself holds.
func (o Op) Pushes() bool { return o >= 2 && o <= PushInt }

// Decides reports whether it is a conditional jump.
func (o Op) Decides() bool { return o >= 153 && o <= 166 || o == 198 || o == 199 }

// local reports whether it is a load, a store or a ret that names its variable.
func (o Op) local() bool { return o >= 21 && o <= 25 || o >= 54 && o <= 58 || o == 169 }

// Instruction does not depend on the layout of its file, but for the index of its constant.
type Instruction struct {
	Op Op
	// Operand is a variable's slot, an array's element type or its dimensions. Constant is an index of the pool, or 0.
	Operand, Constant uint16
	// Value is what is pushed or added, or how many Cases follow a Switch. Target counts instructions.
	Value, Target int32
}

// jumps reports whether it has a Target. That of a Switch is its default.
func (o Op) jumps() bool { return o.Decides() || o == jump || o == jump+1 || o == Switch }

// Case is a key of a Switch, and the instruction that it leads to.
type Case struct{ Key, Target int }

func (p *parser) code(m *Member) {
	p.take(4)
	size := p.s4()
	if size > 65535 {
		p.fail("a method is longer than a JVM allows")
	}
	p.starts, p.decoded, m.Cases = p.starts[:0], p.decoded[:0], nil
	p.within(size, func() {
		for p.left() > 0 {
			at := size - p.left()
			p.starts, p.decoded = append(p.starts, at), append(p.decoded, p.instruction(m, at))
		}
	})
	m.Code = slices.Clone(p.decoded)
	position := func(offset int) int {
		i, found := slices.BinarySearch(p.starts, offset)
		if !found && offset != size {
			p.fail("it jumps to where no instruction starts")
		}
		return i
	}
	for i, in := range m.Code {
		if in.Op.jumps() {
			m.Code[i].Target = int32(position(int(in.Target)))
		}
	}
	for i, c := range m.Cases {
		m.Cases[i].Target = position(c.Target)
	}
	for range p.count(8) {
		m.Handlers = append(m.Handlers, Handler{position(p.u2()), position(p.u2()), position(p.u2()), p.class()})
	}
}

// instruction decodes one, by the table of operations in chapter 7 of the specification. Its targets are still offsets.
func (p *parser) instruction(m *Member, at int) Instruction {
	switch op := Op(p.u1()); {
	case op >= 2 && op <= 8: // iconst
		return Instruction{Op: PushInt, Value: int32(op) - 3}
	case op == 16: // bipush
		return Instruction{Op: PushInt, Value: int32(int8(p.u1()))}
	case op == PushInt:
		return Instruction{Op: op, Value: int32(p.s2())}
	case op == Load:
		return Instruction{Op: op, Constant: uint16(p.u1())}
	case op == 19, op == 20: // ldc_w, ldc2_w
		return Instruction{Op: Load, Constant: uint16(p.u2())}
	case op.local(), op == 188: // newarray
		return Instruction{Op: op, Operand: uint16(p.u1())}
	case op == Increment:
		return Instruction{Op: op, Operand: uint16(p.u1()), Value: int32(int8(p.u1()))}
	case op == wide:
		in := Instruction{Op: Op(p.u1()), Operand: uint16(p.u2())}
		if in.Op == Increment {
			in.Value = int32(p.s2())
		} else if !in.Op.local() {
			p.fail("it has an unknown instruction")
		}
		return in
	case op.Decides(), op == jump, op == jump+1:
		return Instruction{Op: op, Target: int32(at + p.s2())}
	case op == 200, op == 201: // goto_w, jsr_w
		return Instruction{Op: op - 200 + jump, Target: int32(at + p.s4())}
	case op == tableSwitch, op == Switch:
		return p.cases(m, op, at)
	case op >= 178 && op <= 184, op == 187, op == 189, op == 192, op == 193: // fields, calls, new, anewarray, casts
		return Instruction{Op: op, Constant: uint16(p.u2())}
	case op == 185, op == 186: // invokeinterface, invokedynamic
		return Instruction{Op: op, Constant: uint16(p.u2()), Operand: uint16(p.u2())}
	case op == 197: // multianewarray
		return Instruction{Op: op, Constant: uint16(p.u2()), Operand: uint16(p.u1())}
	default:
		if op > 201 {
			p.fail("it has an unknown instruction")
		}
		return Instruction{Op: op}
	}
}

// cases decodes either form of switch, without the keys that only fill a table's gaps.
func (p *parser) cases(m *Member, op Op, at int) Instruction {
	p.take(3 - at%4)
	in := Instruction{Op: Switch, Target: int32(at + p.s4())}
	add := func(key, offset int) {
		if at+offset != int(in.Target) {
			m.Cases = append(m.Cases, Case{key, at + offset})
			in.Value++
		}
	}
	if op == Switch {
		for range p.fitting(p.s4(), 8) {
			add(p.s4(), p.s4())
		}
		return in
	}
	low, high := p.s4(), p.s4()
	for i := range p.fitting(high-low+1, 4) {
		add(low+i, p.s4())
	}
	return in
}
