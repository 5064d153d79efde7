package proc

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// interpreter returns what the kernel loads to run the program at path: the
// program on its #! line, its dynamic loader, or "". A foreign program makes
// system calls by other numbers than Assay's.
func interpreter(path string) (name string, foreign bool) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	f, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer closeFiles(f)
	read := func(offset, size uint64) []byte {
		data := make([]byte, min(size, 1<<16))
		n, _ := f.ReadAt(data, int64(offset))
		return data[:n]
	}
	head := read(0, 256)
	if line, ok := bytes.CutPrefix(head, []byte("#!")); ok {
		line = bytes.TrimLeft(line, " \t")
		if end := bytes.IndexAny(line, " \t\n\x00"); end >= 0 {
			line = line[:end]
		}
		return string(line), false
	}
	var header elf.Header64
	if _, err := binary.Decode(head, binary.NativeEndian, &header); err != nil || !bytes.HasPrefix(head, []byte(elf.ELFMAG)) {
		return "", false
	}
	if elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 {
		return "", true
	}
	segments := make([]elf.Prog64, header.Phnum)
	_, _ = binary.Decode(read(header.Phoff, uint64(binary.Size(segments))), binary.NativeEndian, segments)
	for _, s := range segments {
		if elf.ProgType(s.Type) == elf.PT_INTERP {
			return unix.ByteSliceToString(read(s.Off, s.Filesz)), false
		}
	}
	return "", false
}

// privileged reports whether the program at path takes on rights that Assay
// lacks, which the kernel denies it while it is traced or observed.
func privileged(path string) bool {
	var file unix.Stat_t
	if os.Geteuid() == 0 || unix.Stat(path, &file) != nil || file.Mode&unix.S_IFMT != unix.S_IFREG {
		return false
	}
	capabilities, _ := unix.Getxattr(path, "security.capability", nil)
	return capabilities > 0 || (file.Mode&unix.S_ISUID != 0 && int(file.Uid) != os.Geteuid()) ||
		(file.Mode&unix.S_ISGID != 0 && int(file.Gid) != os.Getegid())
}

func gainsPrivileges(path string) string {
	return filepath.Base(path) + " gains privileges (setuid), so it cannot be watched"
}
