package main

import (
	"fmt"
	"math/rand/v2"
)

// rules is the one policy that every engine is given: a file write is allowed in
// /ws, unless a rule protects it. Each list holds the names of one sort of rule.
type rules struct {
	dirs    []string // /ws/NAME/**
	endings []string // **/*.NAME
	inner   []string // /ws/*/NAME/**
	keys    []string // /ws/**/NAME-*.pem
}

// rulesOf deals n rules among the four sorts. Their names are random, since one
// test for a stem that they shared would let an engine skip them all.
func rulesOf(n int) (r rules) {
	random := rand.New(rand.NewPCG(1, 2))
	sorts := []*[]string{&r.inner, &r.keys, &r.dirs, &r.endings}
	for i := range n {
		name := make([]byte, 3+random.IntN(6))
		for j := range name {
			name[j] = 'a' + byte(random.IntN(26))
		}
		*sorts[i%4] = append(*sorts[i%4], fmt.Sprintf("%s%d", name, i))
	}
	return r
}

// each writes every name into a format.
func each(format string, names []string) []string {
	written := make([]string, len(names))
	for i, name := range names {
		written[i] = fmt.Sprintf(format, name)
	}
	return written
}

// question is a write, and the right answer to it.
type question struct {
	path    string
	allowed bool
}

// questions returns 200 writes. Of each 20, one is denied by each sort of rule, two
// are outside /ws, four only just miss a rule, and ten are ordinary.
func (r rules) questions() (all []question) {
	random := rand.New(rand.NewPCG(3, 4))
	one := func(names []string) string { return names[random.IntN(len(names))] }
	for turn := range 10 {
		add := func(allowed bool, format string, args ...any) {
			all = append(all, question{fmt.Sprintf(format, args...), allowed})
		}
		add(false, "/ws/%s/data/file.go", one(r.dirs))
		add(false, "/ws/src/pkg%d/file.%s", turn, one(r.endings))
		add(false, "/ws/app%d/%s/file.go", turn, one(r.inner))
		add(false, "/ws/src/pkg%d/%s-old.pem", turn, one(r.keys))
		add(false, "/etc/ws/src/file%d.go", turn)
		add(false, "/wsx/src/file%d.go", turn)
		add(true, "/ws/%sx/data/file.go", one(r.dirs))
		add(true, "/ws/src/pkg%d/file.%s.go", turn, one(r.endings))
		add(true, "/ws/src/app%d/%s/file.go", turn, one(r.inner))
		add(true, "/ws/src/pkg%d/x%s-old.pem", turn, one(r.keys))
		for i := range 10 {
			add(true, "/ws/src/pkg%d/file%d.go", i, turn)
		}
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}
