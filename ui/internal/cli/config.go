package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"srmlab/themes"
	"srmlab/ui/internal/config"
	"srmlab/ui/internal/tui"
)

type configCommand struct {
	Path bool `xor:"config" help:"Print only the file's path."`
	Init bool `xor:"config" help:"Write the starter there, unless the file exists."`
}

func (c configCommand) Run(e *env) error {
	path := e.config.Path
	switch {
	case path == "":
		return errors.New("there is no home folder; set SRMLAB_CONFIG or XDG_CONFIG_HOME")
	case c.Path:
		_, err := fmt.Fprintln(e.stdout, path)
		return err
	case c.Init:
		return c.write(e, path)
	}
	if _, err := fmt.Fprintf(e.stdout, "# The config file is %q\n#\n%s", path, config.Starter); err != nil {
		return err
	}
	if !e.config.Found {
		e.tell("%s does not exist yet; srmlab config --init writes this starter there", path)
		return nil
	}
	if e.configFault != nil {
		return e.configFault
	}
	_, faults := e.config.Themes()
	for _, d := range e.config.Defaults {
		if d.Flag == "theme" && len(d.Values) > 0 {
			if _, _, err := chooseTheme(e.config, d.Values[0]); err != nil {
				faults = append(faults, d.Errorf("%w", err))
			}
		}
	}
	if err := errors.Join(append(faults, tui.CheckKeys(e.config.Keys))...); err != nil {
		return err
	}
	e.tell("%s is in order", path)
	return nil
}

func (configCommand) write(e *env, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists and is left as it is; srmlab config prints the starter", path)
	} else if err != nil {
		return err
	}
	_, err = f.WriteString(config.Starter)
	if err = errors.Join(err, f.Close()); err == nil {
		e.tell("wrote %s", path)
	}
	return err
}

// chooseTheme returns the name of a theme for the workbench, and its palette if it has one of its own.
func chooseTheme(c config.Config, theme string) (string, []themes.Palette, error) {
	if _, follows := themes.Following(theme, false); follows {
		return theme, nil, nil
	}
	p, err := c.Theme(theme)
	return p.Name, []themes.Palette{p}, err
}
