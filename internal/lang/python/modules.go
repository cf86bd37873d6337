package python

import (
	"path"
	"slices"
	"strings"

	"github.com/ripple-graph/ripple/internal/lang"
	"github.com/ripple-graph/ripple/internal/lang/semantic"
)

// folderKey, followed by a folder, lists the Python files anywhere below it.
const folderKey = "python/folder:"

func exportFolders(file string, out *lang.Facts) {
	for dir := path.Dir(file); dir != "." && dir != "/"; dir = path.Dir(dir) {
		out.Export(folderKey+dir, nil)
	}
}

// findModule resolves a dotted name, which leading dots make relative.
func findModule(s *lang.Scope, from, specifier string) semantic.Target {
	name := strings.TrimLeft(specifier, ".")
	dir := path.Dir(from)
	var target semantic.Target
	if dots := len(specifier) - len(name); dots > 0 {
		dir = path.Join(dir, strings.Repeat("../", dots-1))
		target = semantic.Target{Path: sourceFile(s, path.Join(dir, "__init__")), Folder: dir}
	} else {
		var top string
		top, name, _ = strings.Cut(name, ".")
		target = lang.Memo(s, "python/top:"+dir+":"+top, func(s *lang.Scope) semantic.Target { return findTop(s, dir, top) })
		// A file that imports its own name means the package that it is named after.
		if target.Outside != "" || target.Path == from && target.Folder == "" {
			return semantic.Target{Outside: specifier}
		}
	}
	for part := range strings.SplitSeq(name, ".") {
		if part == "" {
			break
		}
		if target = findSubmodule(s, target, part); target.Outside != "" && specifier[0] != '.' {
			return semantic.Target{Outside: specifier}
		} else if target.Path == "" && target.Folder == "" {
			return semantic.Target{}
		}
	}
	return target
}

// findSubmodule looks in a package's folder. What a namespace package lacks may be installed elsewhere.
func findSubmodule(s *lang.Scope, parent semantic.Target, name string) semantic.Target {
	if parent.Folder == "" {
		return semantic.Target{}
	}
	base := path.Join(parent.Folder, name)
	if target, ok := regularModule(s, base); ok {
		return target
	}
	if len(s.Lookup(folderKey+base)) > 0 {
		return semantic.Target{Folder: base}
	}
	if parent.Path == "" {
		return semantic.Target{Outside: path.Base(parent.Folder) + "." + name}
	}
	return semantic.Target{}
}

func regularModule(s *lang.Scope, base string) (semantic.Target, bool) {
	if file := sourceFile(s, base+"/__init__"); file != "" {
		return semantic.Target{Path: file, Folder: base}, true
	}
	file := sourceFile(s, base)
	return semantic.Target{Path: file}, file != ""
}

// sourceFile returns a module's source, or else its stub, or "".
func sourceFile(s *lang.Scope, base string) string {
	for _, extension := range [...]string{".py", ".pyi"} {
		if s.Exists(base + extension) {
			return base + extension
		}
	}
	return ""
}

// findTop finds a top-level module for the files of a folder: under that folder's own roots, then
// in the one other project that has it, then as a namespace package.
func findTop(s *lang.Scope, dir, name string) semantic.Target {
	all := lang.Memo(s, "python/projects", findProjects)
	standard := isStandard(name)
	roots := lang.Memo(s, "python/roots:"+dir, func(s *lang.Scope) []string { return rootsFor(s, dir) })
	for _, root := range roots {
		// Only a project's own root shadows the standard library; any other may be a namespace package.
		if !standard || slices.Contains(all["."], root) || all[root] != nil {
			if target, ok := regularModule(s, path.Join(root, name)); ok {
				return target
			}
		}
	}
	if standard {
		return semantic.Target{Outside: name}
	}
	if target := lang.Memo(s, "python/elsewhere:"+name, func(s *lang.Scope) semantic.Target { return findElsewhere(s, name) }); target.Path != "" {
		return target
	}
	for _, root := range roots {
		if base := path.Join(root, name); len(s.Lookup(folderKey+base)) > 0 {
			return semantic.Target{Folder: base}
		}
	}
	return semantic.Target{Outside: name}
}

// rootsFor returns the folders that may be on the import path of a folder's files, nearest first:
// each folder above them that is no package, and the source roots of each project above them.
func rootsFor(s *lang.Scope, dir string) []string {
	all := lang.Memo(s, "python/projects", findProjects)
	var roots []string
	for _, above := range semantic.Ancestors(dir) {
		if all[above] != nil {
			roots = append(roots, all[above]...)
		} else if sourceFile(s, above+"/__init__") == "" {
			roots = append(roots, above)
		}
	}
	return roots
}

func findElsewhere(s *lang.Scope, name string) semantic.Target {
	found := map[semantic.Target]bool{}
	var last semantic.Target
	for _, roots := range lang.Memo(s, "python/projects", findProjects) {
		for _, root := range roots {
			if target, ok := regularModule(s, path.Join(root, name)); ok && target.Folder != "" {
				found[target], last = true, target
			}
		}
	}
	if len(found) != 1 {
		return semantic.Target{}
	}
	return last
}

func isStandard(name string) bool { return strings.Contains(standardModules, " "+name+" ") }

const standardModules = " " +
	"abc aifc antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect " +
	"builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall " +
	"concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm " +
	"decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp " +
	"fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip " +
	"hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress itertools json keyword " +
	"lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt " +
	"multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib " +
	"pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd " +
	"py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy " +
	"sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd " +
	"sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau " +
	"symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit " +
	"tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata " +
	"unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp " +
	"zipfile zipimport zlib zoneinfo "
