package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"
)

const maxFileBytes = 4 << 20

// A root is the real path of the folder that the tools are confined to.
type root string

func openRoot(dir string) (root, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	real, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(real); err != nil || !info.IsDir() {
		return "", syscall.ENOTDIR
	}
	return root(real), nil
}

func (r root) resolve(given string) (place, error) {
	p := place{given: given}
	if strings.ContainsRune(given, 0) {
		return p, p.refusal("Invalid path")
	}
	path := given
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(r), path)
	}
	real, err := followLinks(filepath.Clean(path))
	if err != nil || !r.contains(real) {
		return p, p.refusal("Outside the root")
	}
	p.real = real
	return p, nil
}

func (r root) contains(path string) bool {
	relative, err := filepath.Rel(string(r), path)
	return err == nil && filepath.IsLocal(relative)
}

// followLinks resolves the longest part that exists. It fails if a link there leads nowhere.
func followLinks(path string) (string, error) {
	existing := path
	for existing != "/" {
		if _, err := os.Lstat(existing); err == nil {
			break
		}
		existing = filepath.Dir(existing)
	}
	real, err := filepath.EvalSymlinks(existing)
	return filepath.Join(real, path[len(existing):]), err
}

// A place is a path inside the root, with the spelling that messages use for it.
type place struct {
	given, real string
}

func (p place) refusal(reason string) error {
	return fmt.Errorf("%s: %s", reason, p.given)
}

func (p place) systemRefusal(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return p.refusal("Not found")
	}
	return p.refusal("Invalid path")
}

func (p place) requireDirectory() error {
	info, err := os.Stat(p.real)
	if err != nil {
		return p.systemRefusal(err)
	}
	if !info.IsDir() {
		return p.refusal("Not a directory")
	}
	return nil
}

func (p place) read() ([]byte, error) {
	info, err := os.Stat(p.real)
	switch {
	case err != nil:
		return nil, p.systemRefusal(err)
	case !info.Mode().IsRegular():
		return nil, p.refusal("Not a file")
	case info.Size() > maxFileBytes:
		return nil, p.refusal("Too large")
	}
	data, err := os.ReadFile(p.real)
	if err != nil {
		return nil, p.systemRefusal(err)
	}
	return data, nil
}

func (p place) readText() (string, error) {
	data, err := p.read()
	if err == nil && !utf8.Valid(data) {
		return "", p.refusal("Not UTF-8")
	}
	return string(data), err
}

func (p place) write(text string) error {
	info, err := os.Stat(p.real)
	if err == nil && !info.Mode().IsRegular() {
		return p.refusal("Not a file")
	}
	if errors.Is(err, syscall.ENOTDIR) {
		return p.refusal("Not a directory")
	}
	if err := os.MkdirAll(filepath.Dir(p.real), 0o777); err != nil {
		return p.systemRefusal(err)
	}
	if err := os.WriteFile(p.real, []byte(text), 0o666); err != nil {
		return p.systemRefusal(err)
	}
	return nil
}
