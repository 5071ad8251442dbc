package ssh

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	gossh "golang.org/x/crypto/ssh"

	"srmlab/ui/internal/action"
	"srmlab/ui/internal/show"
)

// maxKeyFile bounds an authorized_keys file, in bytes.
const maxKeyFile = 4 << 20

// guest is the holder of a key.
type guest struct {
	name string
	role action.Role
}

// readKeys returns the guests of an authorized_keys file, by the fingerprint of their keys.
func readKeys(path string) (map[string]guest, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > maxKeyFile || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a plain file of at most %d MiB", path, maxKeyFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	guests := map[string]guest{}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\uFEFF"), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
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
	if err != nil {
		return "", g, fmt.Errorf("this is no public key; a line is an optional role=editor or role=runner, and then the content of a .pub file (%w)", err)
	}
	fingerprint = gossh.FingerprintSHA256(key)
	g = guest{name: fmt.Sprintf("%.64s", show.Text(cmp.Or(comment, fingerprint))), role: action.Viewer}
	for _, option := range options {
		option = strings.ToLower(option)
		// An option that would narrow access must not be passed over in silence.
		switch role, known := action.GuestRole(strings.Trim(strings.TrimPrefix(option, "role="), `"`)); {
		case known:
			g.role = role
		case !slices.Contains(moot, option):
			return "", g, fmt.Errorf("srmlab does not honour the option %s; it takes role=viewer, role=editor or role=runner", option)
		}
	}
	return fingerprint, g, nil
}
