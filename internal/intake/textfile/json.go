package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// CheckJSON refuses text that is not one JSON value, or has more keys and values than the limit.
// It keeps nothing, so a reader that calls it first spends no memory on a flood of tiny values.
func CheckJSON(text []byte, limit int) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(text))
	for count, whole := 0, false; ; whole = dec.StackDepth() == 0 {
		token, err := dec.ReadToken()
		if kind := token.Kind(); kind != '}' && kind != ']' {
			count++
		}
		switch bad, isBad := errors.AsType[*jsontext.SyntacticError](err); {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return errors.New("it is cut off before the end of its JSON; save or copy it again")
		case isBad:
			return fmt.Errorf("line %d is not valid JSON: %s", LineAt(text, bad.ByteOffset), JSONProblem(text, bad))
		case err != nil && whole:
			return nil
		case err != nil:
			return errors.New("it is empty")
		case whole:
			return fmt.Errorf("line %d: more follows the end of the JSON; put it all in one list or object", LineAt(text, dec.InputOffset()))
		case dec.StackDepth() > maxDepth:
			return fmt.Errorf("line %d: it nests deeper than %d", LineAt(text, dec.InputOffset()), maxDepth)
		case count > limit:
			return fmt.Errorf("it holds more than %d keys and values", limit)
		}
	}
}

// LineAt returns the number of the line that has a byte.
func LineAt(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
}

// JSONProblem words an error of syntax, with the habit that most often causes it.
func JSONProblem(text []byte, bad *jsontext.SyntacticError) string {
	if errors.Is(bad, jsontext.ErrDuplicateName) {
		return fmt.Sprintf("the key %.64q is given twice", bad.JSONPointer.LastToken())
	}
	problem := bad.Err.Error()
	switch c, size := utf8.DecodeRune(text[min(bad.ByteOffset, int64(len(text))):]); {
	case c == 0, c == utf8.RuneError && size == 1:
		problem += "; " + saveAsUTF8
	case c == '\'', isCurly(c):
		problem += `; JSON's only quote is the straight "`
	case c == ',':
		problem += "; take out a comma that no value follows"
	case c == '/', c == '#':
		problem += "; JSON has no comments"
	case c == '`':
		problem += "; " + noFence
	case c == '\ufeff':
		problem += "; it is a byte-order mark, left where files were joined"
	}
	return problem
}
