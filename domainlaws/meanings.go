package domainlaws

import _ "embed" // for the meanings

// Meanings is YAML that says in a line what each key of a policy means. Only the
// reference pages and the editors' schema read it, so it plays no part in a decision.
//
//go:embed meanings.yaml
var Meanings string
