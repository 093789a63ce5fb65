// Package relay is the hook's own process: it passes a host's payload to the guard, and the
// guard's reply to the host.
//
// It imports only what package syscall needs anyway, or as little, so that Go initialises it
// before the rest of av. That is what makes a hook fast, and a test holds it to that.
package relay

import (
	"errors"
	"strconv"
	"sync"
	"syscall"
)

const (
	// MaxPayload is room for a tool's whole output, or a model's whole request.
	MaxPayload = 32 << 20
	// Patience is how many seconds a hook waits for its answer. It is less than av install asks of a host, which may then run the tool.
	Patience = 8

	// Dir holds, in a store, all that belongs to hooks.
	Dir = "agent"
	// SocketName is the guard's socket there.
	SocketName = "hook.sock"
	// maxAddress is the longest socket address that both Linux and macOS take.
	maxAddress = 103
)

// The headers by which a hook tells the daemon about itself. Their values are quoted as in Go.
const (
	ProgramHeader = "Av-Program"
	HomeHeader    = "Av-Home"
	TempHeader    = "Av-Tmpdir"
)

// Errors of Input and Call.
var (
	ErrTooLarge = errors.New("the host's payload is larger than 32 MiB")
	ErrAbsent   = errors.New("no daemon answers")
	ErrCutOff   = errors.New("the daemon did not finish its answer")
	ErrLate     = errors.New("there was no decision in " + strconv.Itoa(Patience) + " seconds")
)

var began = now()

func now() int64 {
	var t syscall.Timeval
	_ = syscall.Gettimeofday(&t) // it fails only for a bad pointer
	return t.Nano()
}

// Left returns the nanoseconds until this process must answer its host.
func Left() int64 { return Patience*1e9 - (now() - began) }

var input struct {
	once    sync.Once
	payload []byte
	err     error
}

// Input returns the host's payload, however often it is called. From the first call on, the
// process blocks the tool and exits if it has not answered a second after its Patience.
func Input(host string) ([]byte, error) {
	input.once.Do(func() {
		go watch(host)
		input.payload, input.err = readAll(0, MaxPayload)
	})
	return input.payload, input.err
}

func watch(host string) {
	for Left() > -1e9 {
		sleep(1e8)
	}
	syscall.Exit(Block(host, "the host's payload, or the decision, did not come in time").Deliver())
}

func sleep(nanoseconds int64) {
	t := syscall.NsecToTimeval(nanoseconds)
	syscall.Select(0, nil, nil, nil, &t) //nolint:errcheck // to wake early does no harm
}

// Call posts a payload to a store's guard. A daemon leaves if program is neither empty nor its own Program.
func Call(store, host, program string, payload []byte) (Reply, error) {
	fd, err := Dial(store)
	if err != nil {
		return Reply{}, err
	}
	defer syscall.Close(fd)
	return Post(fd, "/hook/"+host, program, payload)
}

// Dial connects to a store's guard.
func Dial(store string) (int, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return -1, err
	}
	syscall.CloseOnExec(fd)
	if AtSocket(store, func(address string) error { return syscall.Connect(fd, &syscall.SockaddrUnix{Name: address}) }) != nil {
		syscall.Close(fd)
		return -1, ErrAbsent
	}
	return fd, nil
}

// AtSocket calls use with an address for the guard's socket. If the store's path is too long
// for one, the whole process is in the socket's directory meanwhile.
func AtSocket(store string, use func(address string) error) error {
	dir := store + "/" + Dir
	if address := dir + "/" + SocketName; len(address) <= maxAddress {
		return use(address)
	}
	if back, err := syscall.Open(".", syscall.O_RDONLY|syscall.O_CLOEXEC, 0); err == nil {
		defer syscall.Close(back)
		defer syscall.Fchdir(back) //nolint:errcheck // there is nowhere else to go
	}
	if err := syscall.Chdir(dir); err != nil {
		return err
	}
	return use(SocketName)
}

// Post makes one request on a connection from Dial. It speaks HTTP/1.0, whose answers come whole and end with the connection.
func Post(fd int, path, program string, payload []byte) (Reply, error) {
	left := Left()
	if left < 1e6 {
		return Reply{}, ErrLate
	}
	timeout := syscall.NsecToTimeval(left)
	for _, option := range [...]int{syscall.SO_SNDTIMEO, syscall.SO_RCVTIMEO} {
		if syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, option, &timeout) != nil {
			return Reply{}, ErrCutOff
		}
	}
	home, _ := syscall.Getenv("HOME")
	temp, _ := syscall.Getenv("TMPDIR")
	request := []byte("POST " + path + " HTTP/1.0\r\nContent-Length: " + strconv.Itoa(len(payload)))
	for _, header := range [...][2]string{{ProgramHeader, program}, {HomeHeader, home}, {TempHeader, temp}} {
		request = strconv.AppendQuoteToASCII(append(request, "\r\n"+header[0]+": "...), header[1])
	}
	// A guard that will not read it all may have answered even so.
	_ = writeAll(fd, append(append(request, "\r\n\r\n"...), payload...))
	response, _ := readAll(fd, MaxPayload)
	const status = len("HTTP/1.0 ")
	if len(response) > status+3 && string(response[status:status+3]) == "503" {
		return Reply{}, ErrAbsent // it is leaving
	}
	for i := 0; i+4 <= len(response); i++ {
		if string(response[i:i+4]) == "\r\n\r\n" {
			return Decode(response[i+4:])
		}
	}
	return Reply{}, ErrCutOff
}

func readAll(fd, limit int) ([]byte, error) {
	text := make([]byte, 0, 4096)
	for len(text) <= limit {
		if len(text) == cap(text) {
			text = append(text, 0)[:len(text)]
		}
		switch n, err := syscall.Read(fd, text[len(text):cap(text)]); {
		case errors.Is(err, syscall.EINTR):
		case errors.Is(err, syscall.EAGAIN) && Left() > 0: // a host may leave its pipe non-blocking
			sleep(1e6)
		case err != nil:
			return text, err
		case n == 0:
			return text, nil
		default:
			text = text[:len(text)+n]
		}
	}
	return nil, ErrTooLarge
}

func writeAll(fd int, text []byte) error {
	for len(text) > 0 {
		switch n, err := syscall.Write(fd, text); {
		case errors.Is(err, syscall.EINTR):
		case errors.Is(err, syscall.EAGAIN) && Left() > 0:
			sleep(1e6)
		case err != nil:
			return err
		default:
			text = text[n:]
		}
	}
	return nil
}
