package relay

import "strconv"

// Blocked is the exit status that stops a tool on every host, if there is text on standard error too.
const Blocked = 2

// Reply is how a hook answers its host.
type Reply struct {
	Status         int
	Stdout, Stderr string
}

// Block is the Reply when there is no decision. Some hosts go by what is printed, and not by the status.
func Block(host, why string) Reply {
	text := "av could not decide, so it blocks this: " + why + ". To recover, a person should run av doctor in a terminal of their own; av stop there has the daemon start anew, and av uninstall removes the hook."
	r := Reply{Status: Blocked, Stderr: text + "\n"}
	switch quoted := quote(text); host {
	case "gemini":
		r.Stdout = `{"decision":"deny","reason":` + quoted + "}\n"
	case "cursor":
		r.Stdout = `{"permission":"deny","user_message":` + quoted + `,"agent_message":` + quoted + "}\n"
	}
	return r
}

// quote writes a line as a JSON string.
func quote(line string) string {
	out := []byte{'"'}
	for _, c := range line {
		if c == '"' || c == '\\' {
			out = append(out, '\\')
		}
		out = append(out, string(max(c, ' '))...)
	}
	return string(append(out, '"'))
}

// Deliver prints the Reply, and returns the status to exit with.
func (r Reply) Deliver() int {
	if writeAll(1, []byte(r.Stdout)) != nil {
		r.Status, r.Stderr = Blocked, r.Stderr+"av: the answer could not be written\n"
	}
	_ = writeAll(2, []byte(r.Stderr)) // there is nobody left to tell
	return r.Status
}

// Encode returns the guard's response body: a line with the status and two lengths, and then both texts.
func (r Reply) Encode() []byte {
	return []byte(strconv.Itoa(r.Status) + " " + strconv.Itoa(len(r.Stdout)) + " " + strconv.Itoa(len(r.Stderr)) + "\n" + r.Stdout + r.Stderr)
}

// Decode undoes Encode. It refuses a body that was cut short, since silence lets a tool run.
func Decode(body []byte) (Reply, error) {
	var numbers [3]int
	for i, end := range []byte("  \n") {
		digits := 0
		for digits < len(body) && body[digits] != end {
			digits++
		}
		n, err := strconv.ParseUint(string(body[:digits]), 10, 30)
		if err != nil || digits == len(body) {
			return Reply{}, ErrCutOff
		}
		numbers[i], body = int(n), body[digits+1:]
	}
	if len(body) != numbers[1]+numbers[2] {
		return Reply{}, ErrCutOff
	}
	return Reply{numbers[0], string(body[:numbers[1]]), string(body[numbers[1]:])}, nil
}
