package main

import (
	"path/filepath"
	"testing"

	"github.com/anishathalye/porcupine"
)

func op(sent, back int64, in input, out output) porcupine.Operation {
	return porcupine.Operation{Input: in, Output: out, Call: sent, Return: back}
}

func TestModel(t *testing.T) {
	type ops = []porcupine.Operation
	var (
		most, read = input{kind: draw, amount: poolLimit - 1}, input{kind: readPool}
		refund     = input{kind: receipt, permit: 1, held: poolLimit - 1, amount: 2}
		ticks      = input{kind: tick, amount: windowLimit - 1}
		use, grant = input{kind: deploy, target: "a"}, input{kind: approve, target: "a", approval: "1"}
		look       = input{kind: readApproval, target: "a", approval: "1"}
	)
	yes := func(seq int64) output { return output{seq: seq, code: allowed} }
	no := func(seq int64) output { return output{seq: seq, code: overBudget} }
	drawn := op(0, 1, most, yes(1))
	asked, granted := op(0, 1, use, output{seq: 1, code: escalated, approval: "1"}), op(2, 3, grant, yes(2))
	used := op(4, 7, use, output{seq: 3, code: approvalUsed})

	for _, c := range []struct {
		name    string
		history ops
		legal   bool
	}{
		{"one of two racing draws wins", ops{op(0, 3, most, no(2)), op(1, 2, most, yes(1))}, true},
		{"both win", ops{op(0, 3, most, yes(2)), op(1, 2, most, yes(1))}, false},
		{"a draw that fits is denied", ops{op(0, 1, most, no(1))}, false},
		{"seqs go against real time", ops{op(0, 1, most, yes(2)), op(2, 3, most, no(1))}, false},
		{"a read misses a draw under way", ops{op(0, 3, most, yes(1)), op(1, 2, read, output{})}, true},
		{"a read misses one that was answered", ops{drawn, op(2, 3, read, output{})}, false},
		{"reads go backwards", ops{op(0, 9, most, yes(1)), op(1, 2, read, output{spent: poolLimit - 1}), op(3, 4, read, output{})}, false},
		{"a read has an old head", ops{drawn, op(2, 3, most, no(2)), op(4, 5, read, output{seq: 1, spent: poolLimit - 1})}, false},
		{"a receipt gives back", ops{drawn, op(2, 3, refund, yes(2)), op(4, 5, read, output{spent: 2})}, true},
		{"but not after a reset", ops{drawn, op(2, 3, input{kind: reset}, yes(2)), op(4, 5, most, yes(3)), op(6, 7, refund, yes(4)), op(8, 9, read, output{spent: 2})}, false},
		{"budgets are apart", ops{drawn, op(2, 3, ticks, yes(2))}, true},
		{"the window reopens", ops{op(0, 1, ticks, yes(1)), op(2, 3, ticks, yes(2))}, false},
		{"one racer has the approval", ops{asked, granted, used, op(5, 6, use, output{seq: 4, code: escalated, approval: "4"})}, true},
		{"both have it", ops{asked, granted, used, op(5, 6, use, output{seq: 4, code: approvalUsed})}, false},
		{"it was never given", ops{asked, used}, false},
		{"it is read after its use", ops{asked, granted, used, op(8, 9, look, output{stage: "approved"})}, false},
	} {
		legal := true
		for _, part := range byObject(c.history) {
			legal = legal && porcupine.CheckOperations(model, part)
		}
		if legal != c.legal {
			t.Errorf("%s: linearizable is %t", c.name, legal)
		}
	}
}

func TestSabotagesApply(t *testing.T) {
	for _, s := range sabotages {
		if _, err := s.patch(filepath.Join("..", "internal", "ledger", s.file)); err != nil {
			t.Error(err)
		}
	}
}
