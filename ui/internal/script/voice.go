package script

// voice says each thing once, though the script may be passed over several times.
// What follows a kept change is held back until there is a cube to show for it, since that change may yet run again.
type voice struct {
	// at counts what this pass has come to, and said what any has said.
	at, said int
	holding  bool
	held     []func()
}

func (v *voice) say(speak func()) {
	switch v.at++; {
	case v.at <= v.said:
	case v.holding:
		v.held = append(v.held, speak)
	default:
		v.said = v.at
		speak()
	}
}

func (v *voice) hold() { v.holding = true }

func (v *voice) release() {
	for _, speak := range v.held {
		speak()
	}
	v.holding, v.held, v.said = false, nil, max(v.said, v.at)
}

func (v *voice) rewind() { *v = voice{said: v.said} }
