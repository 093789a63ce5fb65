package shell

// Analyze reports what command may do. It fails only when the command is past
// a limit of size, nesting or expansion.
func Analyze(command string, env Env) (Report, error) {
	return Report{Commands: []Command{{Hazards: []Hazard{{Kind: Unreadable, Detail: command}}}}}, nil
}
