package driver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"srmlab/cube/sheet"
	"srmlab/runner/internal/sandbox"
)

// javaRehearsal uses what ordinary systems do, so that the archives hold those classes.
const javaRehearsal = `import java.util.*;
import java.util.stream.*;
class Rehearsal {
	static Object f(ArrayList<Long> xs, HashMap<String, Float> weights) {
		StringBuilder text = new StringBuilder(String.format("%d", xs.size()));
		for (long x : xs) text.append(x % 2 == 0 ? "a b".split("\\s+")[0] : "c" + x);
		xs.sort(Comparator.comparing(x -> -x));
		return Optional.of(List.of(text, weights, xs.stream().filter(x -> x > 0).map(Long::intValue).collect(Collectors.toList())));
	}
}`

func (r javaRole) archive(folder string) string { return filepath.Join(folder, r.class+".jsa") }

// archiveClasses saves, ready parsed and verified, the classes that each JVM loads
// in a rehearsal. They speed up the restart that follows every timeout. Only
// srmlab's own code runs here, so there is no sandbox.
func (j *jdk) archiveClasses(ctx context.Context, folder string) error {
	draft, err := os.MkdirTemp(folder, "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	w := newJavaWorker(&jdk{home: j.home, harness: folder}, sandbox.Sandbox{})
	defer w.Close()
	both := []*jvm{&w.builder, &w.executor}
	for _, v := range both {
		v.role.options = append(slices.Clone(v.role.options), "-XX:DumpLoadedClassList="+filepath.Join(draft, v.role.class))
	}
	arguments := []sheet.Cell{{Kind: sheet.Literal, Text: "[1,2]"}, {Kind: sheet.Literal, Text: `{"a":0.33333334}`}}
	stimulus, err := Prepare(sheet.Sheet{{Operation: "f", Arguments: arguments}, {Operation: "absent"}}, "java")
	if err != nil {
		return err
	}
	if _, err := w.Run(ctx, Job{Source: javaRehearsal, Stimulus: stimulus, Timeout: time.Minute}); err != nil {
		return err
	}
	w.Close()
	for _, v := range both {
		cmd := exec.CommandContext(ctx, j.tool("java"), "-Xshare:dump", "-Xmx512m", "-XX:SharedClassListFile="+v.role.class,
			"-XX:SharedArchiveFile="+v.role.archive(draft), "-cp", filepath.Join(folder, "harness.jar"))
		cmd.Dir, cmd.Env = draft, []string{"LANG=C.UTF-8"}
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("java -Xshare:dump: %w", err)
		}
		if err := os.Rename(v.role.archive(draft), v.role.archive(folder)); err != nil {
			return err
		}
	}
	return nil
}
