package classes

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"srmlab/runner/internal/classes/jimage"
	"srmlab/runner/internal/code"
	"srmlab/runner/internal/host"
)

// JDK returns the home of the Java that systems run on. It runs it only if that is a script, such as a version manager's.
func JDK(ctx context.Context) (home string, err error) {
	java, home, err := installed(ctx)
	if err != nil || home != "" {
		return home, err
	}
	if found, _ := host.AskJava(ctx, java); found.Home != "" && isJDK(found.Home) {
		return filepath.EvalSymlinks(found.Home)
	}
	return "", fmt.Errorf("%s does not belong to a JDK %d or later; set SRMLAB_JAVA to the bin/java of one", java, host.OldestJava)
}

// installed finds the java command, and its home if its links lead there.
func installed(ctx context.Context) (java, home string, err error) {
	java, err = exec.LookPath(host.Java.Locate(ctx, ""))
	if err != nil {
		return "", "", fmt.Errorf("no JDK was found: %w; install one, or set SRMLAB_JAVA to its bin/java", err)
	}
	actual, err := filepath.Abs(regular(java))
	if home = filepath.Dir(filepath.Dir(actual)); err != nil || !isJDK(home) {
		home = ""
	}
	return java, home, err
}

func isJDK(home string) bool {
	return regular(filepath.Join(home, "jmods", "java.base.jmod")) != "" ||
		regular(filepath.Join(home, "lib", "modules")) != "" && regular(filepath.Join(home, "release")) != ""
}

// versionOf returns a JDK's version, such as 17.0.15, and its release, or 0.
func versionOf(home string) (version string, release int) {
	if home == "" {
		return "", 0
	}
	version = strings.Trim(properties(onDisk("", filepath.Join(home, "release")), "=")["java_version"], `"`)
	release, _ = strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))])
	return version, release
}

// jdk adds each module of a JDK. Its image comes first: that is what runs, every JDK has one, and it needs no unpacking.
func (f *finder) jdk(home string) {
	if _, release := versionOf(home); f.release != 0 && release > f.release {
		f.warn("%s is Java %d, but systems run on Java %d, which lacks some of its classes; set SRMLAB_JAVA to its bin/java", home, release, f.release)
	}
	if image := filepath.Join(home, "lib", "modules"); regular(image) != "" {
		err := f.image(home, image)
		if err == nil {
			return
		}
		f.warn("%s is left out: %v", image, err)
	}
	entries, _ := os.ReadDir(filepath.Join(home, "jmods"))
	for _, entry := range entries {
		f.jmod(filepath.Join(home, "jmods", entry.Name()))
	}
}

// jmod adds a module of a JDK. Others' modules are not on the runtime, and cannot be loaded as libraries either.
func (f *finder) jmod(path string) {
	home := filepath.Dir(filepath.Dir(path))
	if name, ok := strings.CutSuffix(filepath.Base(path), ".jmod"); ok && regular(path) != "" && isJDK(home) {
		f.module(home, name, path, path, func() ([]file, io.Closer, error) {
			a, err := openArchive(path, "classes/")
			return a.below("classes/"), a, err
		})
	}
}

func (f *finder) image(home, path string) error {
	image, err := os.Open(path)
	if err != nil {
		return err
	}
	defer image.Close()
	modules, err := jimage.List(image)
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		f.module(home, name, path+"!/"+name, path, func() (files []file, _ io.Closer, _ error) {
			image, err := os.Open(path)
			for _, c := range modules[name] {
				files = append(files, file{c.Name, c.Size, func() (io.ReadCloser, error) { return c.Open(image) }})
			}
			return files, image, err
		})
	}
	return err
}

// module adds the artifact at a path, whose classes are in a container.
func (f *finder) module(home, name, path, container string, open func() ([]file, io.Closer, error)) {
	version, _ := versionOf(home)
	sources := regular(filepath.Join(home, "lib", "src.zip"))
	if f.sources[sources] == nil {
		// Listing it takes longer than reading most modules, so they share it, and the collector closes it.
		f.sources[sources] = sync.OnceValues(func() (archive, error) { return openArchive(sources, "") })
	}
	openSources := f.sources[sources]
	f.add(path, stamp(version, container, sources), func(ctx context.Context) ([]code.Unit, []string, error) {
		files, closer, err := open()
		if err != nil {
			return nil, nil, err
		}
		defer closer.Close()
		r := reading{path: path, common: code.Unit{Artifact: label("JDK", version, name)}, exported: map[string]bool{}}
		if i := slices.IndexFunc(files, func(f file) bool { return f.name == "module-info.class" }); i < 0 {
			return nil, nil, fmt.Errorf("%s has no module-info.class", path)
		} else if info, err := files[i].parse(); err != nil {
			return nil, nil, fmt.Errorf("%s: module-info.class cannot be read: %w", path, err)
		} else if !info.OnRequest {
			r.exported = setOf(info.Exports)
		}
		if sources != "" {
			a, err := openSources()
			if err != nil && name == "java.base" {
				r.warnings = append(r.warnings, err.Error())
			}
			r.sources = sourceArchive{path: sources, folder: name + "/", files: a.files}
		}
		return r.all(ctx, files)
	})
}
