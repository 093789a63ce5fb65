package roster

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/agentvector/agentvector/internal/intake/textfile"
)

const (
	// maxFile is a year of flights for some 200 pilots.
	maxFile = 16 << 20
	// maxRow holds a spreadsheet's every column. Each cell costs some 100 bytes to read, even an empty one.
	maxRow = 64 << 10
	// maxTitle is how many rows may stand above the headings.
	maxTitle = 50
	// maxFaults is past what anyone reads. A file with more is of some other sort.
	maxFaults = 1000
)

var (
	errEmpty    = errors.New("has no duty, and no Complete since, below its headings")
	errHeadings = errors.New("has no row of headings with Pilot, Report and Off duty; save it as CSV, with the columns of examples/dispatch/history.csv")
)

type field int

const (
	pilotField field = iota
	dateField
	zoneField
	reportField
	outField
	inField
	offField
	flightField
	segmentsField
	extendedField
	sinceField
	fields
)

// spellings has each field's headings, as squeeze leaves them. A bare "flight" is a flight's number.
var spellings = [fields]string{
	pilotField:    "pilot pilotname pilotid name crew crewmember crewname",
	dateField:     "date day dutydate reportdate",
	zoneField:     "zone timezone tz utcoffset",
	reportField:   "report reporttime dutystart start starttime show showtime onduty dutyon checkin signin",
	outField:      "out outtime blockout offblocks",
	inField:       "in intime blockin onblocks fdpend",
	offField:      "offduty offdutytime dutyoff dutyend end endtime release released releasetime checkout signout",
	flightField:   "flighttime flighthours flthrs flttime block blocktime blockhours hoursflown",
	segmentsField: "segments legs sectors",
	extendedField: "extended",
	sinceField:    "completesince historysince completefrom",
}

// squeeze leaves only the letters and digits of a text, in lower case.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// column is where a field is. Its note is what its heading has in brackets: a zone, a unit, or the order of a date.
type column struct {
	at            int
	heading, note string
}

func readHeading(heading string) (f field, note string, ok bool) {
	name, note, _ := strings.Cut(strings.ReplaceAll(heading, "[", "("), "(")
	name, note = squeeze(name), strings.Trim(note, " )]")
	for _, zone := range [...]string{"", "utc", "z"} {
		for f, names := range spellings {
			if bare, cut := strings.CutSuffix(name, zone); cut && slices.Contains(strings.Fields(names), bare) {
				return field(f), note + zone, true
			}
		}
	}
	return 0, "", false
}

// sheet is a file whose headings have been read.
type sheet struct {
	reader   *csv.Reader
	headings []string
	columns  [fields]column
	faults   Faults
}

func readSheet(file io.Reader) (*sheet, error) {
	data, err := textfile.Read(file, maxFile)
	if err != nil {
		return nil, err
	}
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	number := 0
	for line := range bytes.Lines(data) {
		if number++; len(line) > maxRow {
			return nil, Faults{{Row: number, Problem: fmt.Sprintf("is longer than %d KiB", maxRow>>10)}}
		}
	}
	for _, comma := range ",;\t|" {
		s := &sheet{reader: csv.NewReader(bytes.NewReader(data))}
		s.reader.Comma, s.reader.FieldsPerRecord, s.reader.TrimLeadingSpace = comma, -1, comma != '\t'
		for range maxTitle {
			if cells, err := s.reader.Read(); err != nil || !s.takeHeadings(cells) {
				continue
			}
			if s.faults != nil {
				return nil, s.faults
			}
			return s, nil
		}
	}
	return nil, errHeadings
}

// takeHeadings reports whether a row is the headings.
func (s *sheet) takeHeadings(cells []string) bool {
	s.headings, s.columns, s.faults = tidy(cells), [fields]column{}, nil
	line, _ := s.reader.FieldPos(0)
	for i, heading := range s.headings[:min(len(cells), maxFaults)] {
		switch f, note, ok := readHeading(heading); {
		case !ok:
		case s.has(f):
			s.faults = append(s.faults, Fault{line, heading, fmt.Sprintf("means the same as %q; rename the one that should not be read", s.columns[f].heading)})
		default:
			s.columns[f] = column{i, heading, note}
		}
	}
	if !s.has(flightField) && (!s.has(outField) || !s.has(inField)) {
		s.faults = append(s.faults, Fault{Row: line, Problem: "needs a column Flight time, or the columns Out and In"})
	}
	return s.has(pilotField) && s.has(reportField) && s.has(offField)
}

func (s *sheet) has(f field) bool { return s.columns[f].heading != "" }

// tidy makes every run of spaces, of any kind, one plain space, and trims each cell.
func tidy(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.Join(strings.Fields(cell), " ")
	}
	return cells
}

// rows ranges over those below the headings.
func (s *sheet) rows(yield func(*row) bool) {
	for {
		cells, err := s.reader.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			s.faults = append(s.faults, Fault{Row: broken.StartLine, Problem: "has a quotation mark out of place"})
		} else if err != nil {
			return
		} else if line, _ := s.reader.FieldPos(0); !slices.Equal(tidy(cells), s.headings) && !yield(&row{sheet: s, line: line, cells: cells}) {
			return
		}
		if len(s.faults) >= maxFaults {
			s.faults = append(s.faults, Fault{Row: s.faults[len(s.faults)-1].Row + 1, Problem: "is not read, nor are those below it, after so many faults"})
			return
		}
	}
}
