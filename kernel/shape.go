package kernel

import (
	"slices"
	"strings"
)

// Shape describes the Values that an argument or a policy key may hold. The
// reducer checks them by it, and intake reads what people write by it.
type Shape struct {
	Type Type // Absent admits any Value
	Form Form
	// Min and Max bound an integer, or the length of a list or map. A Max of zero is no bound.
	Min, Max int64
	// Choices, if any, are the only strings allowed.
	Choices []string
	// Item is the Shape of a list's items, or of a map's entries when their
	// keys are free. A map without it has Fields and no other key.
	Item   *Shape
	Fields []Field
	// KeyForm is the Form of a map's free keys.
	KeyForm Form
	// Short is the Field that a person means by a lone value in place of the map.
	Short string
	// At is the sibling Field that has the time of a ZoneForm.
	At string
	// Refers also admits a reference to a part of the Action, as [IsReference] defines it.
	Refers bool
	// IsRole marks a string of a policy that names a role, which a credential may then be given.
	IsRole bool
	// Sense says how a policy may differ here from the layer above it.
	Sense Sense
}

// Sense says which way a value of a policy is stricter (SPEC 19.3).
type Sense uint8

// The Senses. A value rises as an integer grows, a choice comes later, false
// turns true, or a list or a map with free keys gains items.
const (
	Same      Sense = iota // no other value is known to be stricter
	Grants                 // it may fall, and an absent one grants nothing
	Bounds                 // it may fall, and an absent one is no bound
	Restricts              // it may rise, and an absent one restricts nothing
)

// That returns the Shape with another Sense.
func (s Shape) That(sense Sense) Shape {
	s.Sense = sense
	return s
}

// Sized returns the Shape with other bounds.
func (s Shape) Sized(least, most int64) Shape {
	s.Min, s.Max = least, most
	return s
}

// IsReference reports whether a string names a part of an Action: args.NAME, or action.actor.
func IsReference(text string) bool { return strings.HasPrefix(text, "args.") || text == "action.actor" }

// Field is one key of a map.
type Field struct {
	Name     string
	Shape    Shape
	Required bool
}

// Form tells intake how people write a value, and what to make of it.
type Form uint8

// The Forms.
const (
	Plain        Form = iota
	NameForm          // an identifier, as ValidName defines it
	ContentForm       // text that is kept only as its digest
	DurationForm      // "30m", held in milliseconds
	WindowForm        // a calendar unit's name, or a duration
	AmountForm        // a quantity of the meter that its key or its sibling "meter" names
	MeterForm         // the name of a meter
	MoneyForm         // "$5", held in millionths of a dollar
	LevelForm         // a reading such as "71.5 C", held in thousandths
	PercentForm       // "80%"
	ScopeForm         // a path pattern that grants: a bare name is at the workspace's top
	GuardForm         // a path pattern that restricts: a bare name is anywhere in it
	HostForm          // a host, or "*." and a domain
	PathForm          // one path, held with its links resolved
	NumberForm        // a decimal, held in millionths
	TimeForm          // RFC 3339, held in milliseconds since 1970
	LengthForm        // "400 ft", held in millimetres
	DegreeForm        // decimal degrees, held in ten-millionths
	DigestForm        // "sha256:" and 64 hexadecimal digits in lower case
	RegionForm        // a country's code in ISO 3166, and perhaps a subdivision's: DE, US-CA
	RegionsForm       // a region, or the name of a group of them
	OperandForm       // written as the argument is that it is compared with
	PolicyForm        // a whole policy
	SpeedForm         // "87 kt", held in millimetres a second
	DateForm          // "2027-01-31", held as the time at which it begins in UTC
	TitleForm         // a name in any script, held in Unicode's form NFC
	NormalForm        // text, held in that form
	CodeForm          // a name that is held in upper case
	HoursForm         // a duration that may be written "1:45" or "1+45"
	HeatForm          // "59 F", which needs its unit, held in thousandths of a degree Celsius
	ZoneForm          // "America/Chicago" or "-05:00", held as milliseconds ahead of UTC at the time that the Shape's At names
	TableForm         // a record of headings and rows, which may be written as the lines of a table

	// These are held so finely that whole feet, pounds and knots add up exactly.
	MassForm       // "12,500 lb", held in micrograms
	FlowForm       // "900 lb/h", held in micrograms an hour
	FineLengthForm // "5,005 ft", held in micrometres
	FineSpeedForm  // "25 kt", held in metres an hour
)

// IsName reports whether a string of the Form must be as [ValidName] says.
func (f Form) IsName() bool { return f == NameForm || f == CodeForm || f == TitleForm }

// Common Shapes.
var (
	Text     = Shape{Type: StringType}
	Name     = Shape{Type: StringType, Form: NameForm}
	Role     = Shape{Type: StringType, Form: NameForm, IsRole: true}
	Content  = Shape{Type: StringType, Form: ContentForm}
	Count    = Shape{Type: IntType}
	Amount   = Shape{Type: IntType, Form: AmountForm}
	Duration = Shape{Type: IntType, Form: DurationForm, Min: 1, Max: MaxTime}
	Time     = Shape{Type: IntType, Form: TimeForm, Max: MaxTime}
	Date     = Shape{Type: IntType, Form: DateForm, Max: MaxTime}
	Number   = Shape{Type: IntType, Form: NumberForm, Min: -MaxInt}
	Digest   = Shape{Type: StringType, Form: DigestForm}
	Flag     = Shape{Type: BoolType}
)

// OneOf is the Shape of a string with fixed choices.
func OneOf(choices ...string) Shape { return Shape{Type: StringType, Choices: choices} }

// ListOf is the Shape of a list.
func ListOf(item Shape) Shape { return Shape{Type: ListType, Item: &item} }

// MapOf is the Shape of a map whose keys are any names.
func MapOf(item Shape) Shape { return Shape{Type: MapType, Item: &item} }

// Record is the Shape of a map with known keys.
func Record(fields ...Field) Shape { return Shape{Type: MapType, Fields: fields} }

// Required declares a key that must be present.
func Required(name string, s Shape) Field { return Field{name, s, true} }

// Optional declares a key that may be left out.
func Optional(name string, s Shape) Field { return Field{name, s, false} }

// Entry returns the Shape of a map's entry, and whether it may have that key.
func (s *Shape) Entry(key string) (*Shape, bool) {
	entry, i := s.entry(key)
	return entry, i >= 0
}

// entry is Entry with the Field's position, which is past them all for a free key, and -1 for a bad one.
func (s *Shape) entry(key string) (*Shape, int) {
	if s.Item != nil {
		if !ValidName(key) {
			return s.Item, -1
		}
		return s.Item, len(s.Fields)
	}
	for i := range s.Fields {
		if s.Fields[i].Name == key {
			return &s.Fields[i].Shape, i
		}
	}
	return nil, -1
}

// Keys returns the names of a map's Fields.
func (s *Shape) Keys() []string {
	keys := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		keys[i] = f.Name
	}
	return keys
}

// Check returns the first place where v departs from the Shape, or nil.
func (s *Shape) Check(v Value) *Fault {
	if s.Type == Absent || s.Refers && IsReference(v.Text()) {
		return nil
	}
	if v.Type() != s.Type {
		return Faultf("must be %s", s.Type)
	}
	switch s.Type {
	case IntType:
		if s.Form == DegreeForm && (v.Int() < s.Min || v.Int() > s.Max) {
			return Faultf("must be within ±%s°; check that latitude and longitude are not swapped", FormatDecimal(s.Max, 7, 0))
		}
		if v.Int() < s.Min {
			return Faultf("must be at least %d", s.Min)
		}
		if s.Max != 0 && v.Int() > s.Max {
			return Faultf("must be at most %d", s.Max)
		}
	case StringType:
		if s.Choices != nil && !slices.Contains(s.Choices, v.Text()) {
			return Faultf("must be one of: %s", strings.Join(s.Choices, ", "))
		}
		if s.Form.IsName() && !ValidName(v.Text()) {
			return Faultf("must be %s", NameRule)
		}
		if s.Form == DigestForm && !validDigest(v.Text()) {
			return Faultf("must be sha256: and 64 hexadecimal digits")
		}
	case ListType:
		if fault := s.checkLength(v); fault != nil {
			return fault
		}
		for i, item := range v.Items() {
			if fault := s.Item.Check(item); fault != nil {
				return fault.In(i)
			}
		}
	case MapType:
		return s.checkMap(v)
	}
	return nil
}

func (s *Shape) checkLength(v Value) *Fault {
	switch n := int64(v.Len()); {
	case n < s.Min:
		return Faultf("must hold at least %d", s.Min)
	case s.Max != 0 && n > s.Max:
		return Faultf("must hold at most %d", s.Max)
	}
	return nil
}

func (s *Shape) checkMap(v Value) *Fault {
	if s.Item != nil {
		if fault := s.checkLength(v); fault != nil {
			return fault
		}
	}
	var seen uint64 // a bit for each of the first Fields
	for key, value := range v.Entries() {
		entry, i := s.entry(key)
		if i < 0 {
			return Faultf("is not a known key").In(key)
		}
		if fault := entry.Check(value); fault != nil {
			return fault.In(key)
		}
		seen |= 1 << i
	}
	for i := range s.Fields {
		if f := &s.Fields[i]; f.Required && seen&(1<<i) == 0 && !v.Get(f.Name).Exists() {
			return Faultf("is required").In(f.Name)
		}
	}
	return nil
}

func validDigest(s string) bool {
	digits, ok := strings.CutPrefix(s, "sha256:")
	return ok && len(digits) == 64 && strings.Trim(digits, "0123456789abcdef") == ""
}

// Fold lowers A to Z and nothing else, on which every language agrees (SPEC 1.1).
func Fold(s string) string {
	return strings.Map(func(c rune) rune {
		if 'A' <= c && c <= 'Z' {
			return c + 'a' - 'A'
		}
		return c
	}, s)
}

// NameRule says what ValidName accepts.
const NameRule = "a name of 1 to 256 bytes without control characters"

// ValidName reports whether s can be an id, an actor, a kind or a meter.
func ValidName(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] == 0x7f {
			return false
		}
	}
	return s != "" && len(s) <= MaxName && validText(s) == s
}
