// Package kernel is the pure core of AgentVector: [Reduce] takes a [State] and
// an [Action] to a new State or a [Rejection], and [Decide] seals the result in
// an [Event]. It reads no clock, disk or source of randomness, so the same
// inputs give the same bytes on any machine. SPEC.md is its contract.
//
// Programs that only want decisions import package agentvector instead.
package kernel

// Revision numbers the rules: this package, the Laws and the modules. Any
// change that alters a decision, a Verdict or a State change raises it.
const Revision = 1
