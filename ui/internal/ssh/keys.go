package ssh

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"srmlab/cube/lazy"
	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxKeyFile bounds an authorized_keys file, in bytes.
const maxKeyFile = 1 << 20

// guest is the holder of a key.
type guest struct {
	name string
	role action.Role
}

// keyFile is an authorized_keys file, whose changes apply at once.
type keyFile struct {
	path string

	mu sync.Mutex
	// guests and fault are what data said.
	data   []byte
	guests map[string]guest
	fault  error
}

// current returns the guests, by the fingerprint of their keys.
func (f *keyFile) current() (map[string]guest, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if info, err := os.Stat(f.path); err == nil && (info.Size() > maxKeyFile || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB", f.path, maxKeyFile>>20)
	}
	data, err := os.ReadFile(f.path)
	if err != nil {
		return nil, fmt.Errorf("%w; --authorized-keys names a file with the content of each guest's .pub file", err)
	}
	if !bytes.Equal(data, f.data) {
		f.data = data
		f.guests, f.fault = readKeys(f.path, data)
	}
	return f.guests, f.fault
}

var lineEnd = lazy.Regexp(`\r\n|\r|\n`)

func readKeys(path string, data []byte) (map[string]guest, error) {
	// PowerShell's > writes UTF-16.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	guests := map[string]guest{}
	for i, line := range lineEnd().Split(string(data), -1) {
		// Files that were joined with cat each bring their byte order mark.
		if line = strings.TrimSpace(strings.TrimPrefix(line, "\uFEFF")); line == "" || line[0] == '#' {
			continue
		}
		fingerprint, g, err := readKey(line)
		if earlier, twice := guests[fingerprint]; err == nil && twice && earlier.role != g.role {
			err = fmt.Errorf("an earlier line gives the same key the role %s; keep one of them", earlier.role)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: line %d: %w", path, i+1, err)
		}
		guests[fingerprint] = g
	}
	return guests, nil
}

// moot are OpenSSH's options that forbid what a guest cannot do anyway.
var moot = []string{"restrict", "pty", "no-agent-forwarding", "no-port-forwarding", "no-user-rc", "no-x11-forwarding"}

func readKey(line string) (fingerprint string, g guest, err error) {
	key, comment, options, _, err := gossh.ParseAuthorizedKey([]byte(line))
	switch {
	case err != nil && (strings.Contains(line, "PRIVATE KEY") || strings.HasPrefix(line, "PuTTY-User-Key-File")):
		return "", g, errors.New("this is a private key, which stays with its holder; use the .pub file, or the output of ssh-keygen -y -f FILE")
	case err != nil && strings.Contains(line, "BEGIN SSH2 PUBLIC KEY"):
		return "", g, errors.New("this key is in PuTTY's format; ssh-keygen -i -f FILE prints it as one line")
	case err != nil:
		return "", g, errors.New("this is no public key; a line is an optional role=editor or role=runner, and then the whole content of a .pub file")
	case strings.Contains(comment, " AAAA"):
		return "", g, errors.New("there are two keys here; give each a line of its own")
	case strings.Contains(strings.ToLower(comment), "role="):
		return "", g, errors.New("the role goes before the key, at the start of the line")
	}
	fingerprint = gossh.FingerprintSHA256(key)
	g.name = fmt.Sprintf("%.64s", show.Text(cmp.Or(comment, fingerprint)))
	for _, option := range options {
		option = strings.ToLower(option)
		// An option that would narrow access must not be passed over in silence.
		switch role, known := action.GuestRole(strings.Trim(strings.TrimPrefix(option, "role="), `"`)); {
		case known && g.role != 0:
			return "", g, errors.New("a key has one role, which includes the lesser ones; keep one of them")
		case known:
			g.role = role
		case !slices.Contains(moot, option):
			return "", g, fmt.Errorf("srmlab does not honour the option %s; it takes role=viewer, role=editor or role=runner", option)
		}
	}
	g.role = cmp.Or(g.role, action.Viewer)
	return fingerprint, g, nil
}
