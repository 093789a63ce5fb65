package cli

import (
	"errors"
	"testing"
)

func TestTheGraverStatusWinsInEitherOrder(t *testing.T) {
	rising := []error{nil, Escalated, Denied, Failed}
	for i, a := range rising {
		for j, b := range rising {
			if got, want := Worse(a, b), rising[max(i, j)]; !errors.Is(got, want) {
				t.Errorf("Worse(%v, %v) = %v, want %v", a, b, got, want)
			}
		}
	}
}
