package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"
)

// details is where each suite prints all that it measured.
var details = tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)

func row(format string, args ...any) { fmt.Fprintf(details, format+"\n", args...) }

// atMost writes a ratio with its target.
func atMost(ratio, limit float64) string {
	return fmt.Sprintf("%.2f× (at most %g×: %s)", ratio, limit, verdict(ratio <= limit))
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// grouped writes a whole number with commas.
func grouped(x float64) string {
	digits := strconv.FormatFloat(x, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// headline is a row of the table that ends a run. Its suite fills in the rest.
type headline struct {
	measure, target string
	measured        string
	met             bool
}

var (
	reduceRow = &headline{measure: "`Reduce`, 10 to 10,000 rules, mid-pattern globs included", target: "15× OPA; ahead of cedar-go and cel-go at every size; flat within 1.5×"}
	singleRow = &headline{measure: "Durable, one caller", target: "at most 1.25× a bare synced Pebble write"}
	heldRow   = &headline{measure: "Durable, 64 callers, held for ten minutes", target: "at least 60% of bare Pebble's rate; memory flat"}
	nodesRow  = &headline{measure: "Three nodes, 64 HTTP clients", target: "3× etcd's puts"}
	verifyRow = &headline{measure: "`avreplay verify`", target: "at most 3× reading and hashing the log"}
	hookRow   = &headline{measure: "A whole hook call", target: "at most 5× an empty Go program"}
	bytesRow  = &headline{measure: "Bytes on disk for an ordinary decision", target: "under 400"}
)

func (h *headline) set(met bool, format string, args ...any) {
	h.met, h.measured = met, fmt.Sprintf(format, args...)
}

// printTable prints the rows that were measured, as Markdown.
func printTable() {
	rows := slices.DeleteFunc([]*headline{reduceRow, singleRow, heldRow, nodesRow, verifyRow, hookRow, bytesRow},
		func(h *headline) bool { return h.measured == "" })
	if len(rows) == 0 {
		return
	}
	fmt.Print("\n| Measure | Measured | Target | |\n|---|---|---|---|\n")
	for _, h := range rows {
		fmt.Printf("| %s | %s | %s | %s |\n", h.measure, h.measured, h.target, verdict(h.met))
	}
	if *short {
		fmt.Println("\nThis was a trial with -short, so the figures are rough.")
	}
}
