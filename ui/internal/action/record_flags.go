package action

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

func isFlag(word string) bool { return word == "-a" || strings.HasPrefix(word, "--") }

// always adds a flag even if its value is empty. A value that could pass for a flag is joined to its own.
func (f Flags) always(flag, v string) Flags {
	if f = slices.Clip(f); isFlag(v) {
		return append(f, longFlag(flag)+"="+v)
	}
	return append(f, flag, v)
}

func longFlag(flag string) string {
	if flag == "-a" {
		return "--abstraction"
	}
	return flag
}

// number adds a flag unless it is zero or has its default.
func (f Flags) number(flag string, n, usual int) Flags {
	if n == 0 || n == usual {
		return f
	}
	return f.With(flag, strconv.Itoa(n))
}

func (f Flags) duration(flag string, d time.Duration) Flags {
	if d == 0 {
		return f
	}
	return f.With(flag, d.String())
}

func (f Flags) pairs(flag string, all map[string]string) Flags {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		f = f.With(flag, key+"="+all[key])
	}
	return f
}

// option is a flag under its long name, with each value that it was given. A switch has none.
type option struct {
	flag   string
	values []string
}

func (c call) options() (all []option) {
	for words := c.Flags[c.Arguments:]; len(words) > 0; words = words[1:] {
		flag, v, valued := strings.Cut(words[0], "=")
		if !valued && len(words) > 1 && !isFlag(words[1]) {
			v, valued, words = words[1], true, words[1:]
		}
		at := slices.IndexFunc(all, func(o option) bool { return o.flag == longFlag(flag) })
		if at < 0 {
			at, all = len(all), append(all, option{flag: longFlag(flag)})
		}
		if valued {
			all[at].values = append(all[at].values, v)
		}
	}
	return all
}

func (c call) values(flag string) []string {
	for _, o := range c.options() {
		if o.flag == longFlag(flag) {
			return o.values
		}
	}
	return nil
}

// setValues replaces those of a flag that the call has. Without any, the flag goes.
func (c *call) setValues(flag string, values []string) {
	flags := slices.Clone(c.Flags[:c.Arguments])
	for _, o := range c.options() {
		if o.flag == longFlag(flag) {
			o.values = values
		} else if o.values == nil {
			flags = append(flags, o.flag)
		}
		for _, v := range o.values {
			flags = flags.always(o.flag, v)
		}
	}
	c.Flags = flags
}
