package storecmd

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/kernel"
	"github.com/agentvector/agentvector/replay"
)

func (a app) checkpoint() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "checkpoint",
		Short: "Print a signed note of where the log stands, to keep elsewhere",
		Long: `Print the log's size, head and State digest as a signed note. Keep it where whoever can write to the
store cannot. avreplay verify --checkpoint then catches a log that was cut short or rewritten.

It is signed with a key of the store's own, unless --sign-with names one. Whoever can read the
store can sign with the store's key, so it is where the note was kept that gives it its worth.`,
		Example: `  av checkpoint --public-key > checkpoint.pub
  av checkpoint >> /mnt/elsewhere/checkpoints
  av checkpoint --new-key auditor.key && av checkpoint --sign-with auditor.key`,
		Args: cli.Args(0, 0),
	}
	public := cmd.Flags().Bool("public-key", false, "print only the key that verifies it")
	keyFile := cmd.Flags().String("sign-with", "", "sign with the private key in this `FILE`")
	newKey := cmd.Flags().String("new-key", "", "write a new private key to this `FILE`, and print its public key")
	cli.Exclusive(cmd, "new-key", "sign-with")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		var key replay.Key
		if *newKey != "" {
			key, err = writeKey(*newKey)
		} else if *keyFile != "" {
			key, err = a.readKey(*keyFile)
		}
		if err != nil || *newKey != "" || *public && key != (replay.Key{}) {
			return a.printKey(key, err)
		}
		return a.ReadLog(cmd.Context(), func(log *replay.Log) (err error) {
			if *keyFile == "" {
				key, err = log.Key(cmd.Context())
			}
			if err != nil || *public {
				return a.printKey(key, err)
			}
			return a.printCheckpoint(log, key)
		})
	}
	return cmd
}

func (a app) printCheckpoint(log *replay.Log, key replay.Key) error {
	if log.Damage != nil || log.State == (kernel.Hash{}) {
		return errors.New("the store is damaged, so nothing was signed; run avreplay verify")
	}
	signed, err := log.Checkpoint().Sign(key)
	switch {
	case err != nil:
	case a.JSON:
		a.Object(struct {
			Events     int64       `json:"events"`
			Head       kernel.Hash `json:"head"`
			State      kernel.Hash `json:"state"`
			Key        string      `json:"key"`
			Checkpoint string      `json:"checkpoint"`
		}{log.Head.Seq, log.Head.Hash, log.State, key.Public, signed})
	default:
		_, err = io.WriteString(a.Out(), signed)
		a.Warnf("To check it: avreplay verify --checkpoint FILE --key %s", key.Public)
	}
	return err
}

func (a app) printKey(key replay.Key, err error) error {
	if err == nil {
		a.Done(map[string]string{"key": key.Public}, "%s", key.Public)
	}
	return err
}

func writeKey(name string) (replay.Key, error) {
	if name == cli.Standard {
		return replay.Key{}, errors.New("a private key is never printed; give --new-key the name of a file")
	}
	key, err := replay.NewKey(rand.Reader)
	if err != nil {
		return key, err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return key, err
	}
	_, err = fmt.Fprintf(f, "%s\n%s\n", key.Private, key.Public)
	return key, errors.Join(err, f.Sync(), f.Close())
}

func (a app) readKey(name string) (replay.Key, error) {
	text, err := a.ReadText(name)
	if lines := strings.Fields(text); len(lines) == 2 && cli.IsSigningKey(lines[0]) {
		return replay.Key{Private: lines[0], Public: lines[1]}, nil
	} else if err == nil {
		err = fmt.Errorf("%s is not a key that av checkpoint --new-key wrote: a private key, and then its public one", name)
	}
	return replay.Key{}, err
}
