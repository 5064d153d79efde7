package exec

import (
	"testing"
	"testing/fstest"
)

func TestMachine(t *testing.T) {
	const (
		info, groups, mounts = "proc/cpuinfo", "proc/self/cgroup", "proc/self/mountinfo"

		x86 = "processor\t: 0\nmodel name\t: Xeon @ 2GHz\n\nprocessor\t: 1\nmodel name\t: Xeon @ 2GHz\n"
		v2  = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"
		v1  = "31 24 0:27 /box/1 /cg/set rw - cgroup cgroup rw,cpuset\n32 24 0:28 /box/1 /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
	)
	core := func(part string) string {
		return "processor\t: 0\nCPU implementer\t: 0x41\nCPU variant\t: 0x1\nCPU part\t: " + part + "\nCPU revision\t: 1\n\n"
	}
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"not Linux":   {nil, ""},
		"Arm":         {files{info: core("0xd40") + core("0xd40")}, ", implementer 0x41 part 0xd40 variant 0x1"},
		"mixed cores": {files{info: core("0xd0b") + core("0xd05")}, ", implementer 0x41 part 0xd05 variant 0x1, implementer 0x41 part 0xd0b variant 0x1"},
		"v2 no quota": {files{info: x86, groups: "0::/\n", mounts: v2, "sys/fs/cgroup/cpu.max": "max 100000\n"}, ", Xeon @ 2GHz"},
		"v2 parent": {files{
			info: x86, groups: "0::/a/b\n", mounts: v2, "sys/fs/cgroup/a/b/cpu.max": "200000 100000\n", "sys/fs/cgroup/a/cpu.max": "50000 100000\n",
		}, ", Xeon @ 2GHz, CPU quota 0.5"},
		"v1 no quota": {files{
			info: x86, groups: "3:cpu,cpuacct:/box/1\n", mounts: v1, "cg/cpu/cpu.cfs_quota_us": "-1\n", "cg/cpu/cpu.cfs_period_us": "100000\n",
		}, ", Xeon @ 2GHz"},
		"v1 container": {files{
			groups: "4:cpuset:/\n3:cpu,cpuacct:/box/1\n", mounts: v1, "cg/cpu/cpu.cfs_quota_us": "150000\n", "cg/cpu/cpu.cfs_period_us": "100000\n",
		}, ", CPU quota 1.5"},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := (system{root}).describe(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
