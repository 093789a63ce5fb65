// Package laws holds the Codex's Laws. Each judges typed Claims against its
// section of the policy and its slice of State, and knows no domain.
package laws
