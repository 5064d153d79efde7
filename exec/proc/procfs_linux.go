package proc

import (
	"bytes"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Flags of a task in /proc/PID/stat, from the kernel's sched.h.
const (
	flagExiting = 0x4  // PF_EXITING
	flagForked  = 0x40 // PF_FORKNOEXEC
)

// A process is what /proc/PID/stat says.
type process struct {
	pid, parent, group int
	name               string
	state              byte
	flags              int64
	cpu, started       int64 // clock ticks
	reaped             int64 // ticks of the children that it has waited for
}

func (p process) dying() bool { return p.state == 'Z' || p.state == 'X' || p.flags&flagExiting != 0 }

// forked reports whether p still runs the image of its parent.
func (p process) forked() bool { return p.flags&flagForked != 0 }

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// readSmall reads a short file of /proc in three system calls, or returns nil.
func readSmall(path string, buffer []byte) []byte {
	fd, err := openFile(path, unix.O_RDONLY)
	if err != nil {
		return nil
	}
	defer closeAll(fd)
	n, _ := unix.Read(fd, buffer)
	return buffer[:max(n, 0)]
}

func number(text []byte) int64 {
	n, _ := strconv.ParseInt(string(text), 10, 64)
	return n
}

// field returns the number after "key:" at the start of a line, or 0.
func field(text []byte, key string) int64 {
	_, rest, _ := bytes.Cut(text, []byte("\n"+key+":"))
	rest = bytes.TrimLeft(rest, " \t")
	return number(rest[:max(0, bytes.IndexAny(rest, " \n"))])
}

func readProcess(pid int) (process, bool) {
	var buffer [1024]byte
	text := readSmall(procPath(pid, "stat"), buffer[:])
	open, shut := bytes.IndexByte(text, '('), bytes.LastIndexByte(text, ')')
	f := bytes.Fields(text[shut+1:])
	if open < 0 || shut < open || len(f) < 20 {
		return process{}, false
	}
	return process{
		pid: pid, name: string(text[open+1 : shut]), state: f[0][0],
		parent: int(number(f[1])), group: int(number(f[2])), flags: number(f[6]),
		cpu: number(f[11]) + number(f[12]), started: number(f[19]), reaped: number(f[13]) + number(f[14]),
	}, true
}

// listPIDs returns every process, without threads.
func listPIDs() []int {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(-1)
	var pids []int
	for _, name := range names {
		if name[0] >= '0' && name[0] <= '9' {
			pids = append(pids, int(number([]byte(name))))
		}
	}
	return pids
}

// lastPID returns the id given out most recently, or 0 if that is unknown.
func lastPID() int {
	var buffer [128]byte
	text := bytes.TrimSpace(readSmall("/proc/loadavg", buffer[:]))
	return int(number(text[bytes.LastIndexByte(text, ' ')+1:]))
}

// A status is what /proc/PID/status says. Sizes are in bytes, and 0 for a task
// that has given up its memory.
type status struct {
	leader                int // the process that the thread belongs to
	rss, mark, size, file int64
}

func readStatus(tid int) status {
	var buffer [8192]byte
	text := readSmall(procPath(tid, "status"), buffer[:])
	return status{
		leader: int(field(text, "Tgid")),
		rss:    field(text, "VmRSS") << 10, mark: field(text, "VmHWM") << 10,
		size: field(text, "VmSize") << 10, file: field(text, "RssFile") << 10,
	}
}

// resetMark lowers a process's high-water mark to its present RSS.
func resetMark(tid int) bool { return os.WriteFile(procPath(tid, "clear_refs"), []byte("5"), 0) == nil }

// A footprint is the memory of one process, in bytes.
type footprint struct {
	tid       int // the thread through which it was read
	rss, mark int64
	own       int64 // the part of rss that its parent does not account for
	forked    bool
}

// readFootprint measures p through its thread tid, and reports whether that
// thread has memory. p must have been read first: exec replaces the memory
// before it clears the flag.
func readFootprint(p process, tid int) (footprint, bool) {
	if !p.forked() {
		s := readStatus(tid)
		return footprint{tid: tid, rss: s.rss, mark: s.mark, own: s.rss}, s.rss > 0
	}
	// After vfork both see one address space, and so the same figures. A true
	// fork differs at once, as it inherits no resident pages of files.
	before, s, after := readStatus(p.parent), readStatus(tid), readStatus(p.parent)
	if (s.size == before.size || s.size == after.size) && (s.file == before.file || s.file == after.file) {
		return footprint{tid: tid, forked: true}, s.rss > 0
	}
	var buffer [4096]byte
	text := readSmall(procPath(tid, "smaps_rollup"), buffer[:])
	own := (field(text, "Private_Clean") + field(text, "Private_Dirty")) << 10
	// rss and own are of one moment, and the mark is no older, or pages freed in between would hide a spike.
	rss := field(text, "Rss") << 10
	return footprint{tid: tid, rss: rss, mark: readStatus(tid).mark, own: own, forked: true}, rss > 0
}
