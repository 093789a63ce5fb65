package cluster

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/go-json-experiment/json"

	"github.com/agentvector/agentvector/internal/ledger"
	"github.com/agentvector/agentvector/kernel"
)

const (
	// KeyFile is where Init leaves the cluster's certificate authority, which only Join needs.
	KeyFile = "cluster.key"
	// nodeFormat numbers the layout of a node's files, and what nodes say to each other.
	nodeFormat = 1
	// serverName is in every node's certificate. The authority signs for one cluster alone.
	serverName = "node.agentvector.invalid"
	// operator is the ID of whoever shows the cluster's key.
	operator = "operator"
)

// ErrNoNode means that a store stands alone.
var ErrNoNode = errors.New("the store belongs to no cluster; av cluster init makes it the first node of one")

// identity is who a node is. An ID is never used twice, since a node that came back
// with an empty store would have forgotten its votes.
type identity struct {
	Format  int    `json:"format"`
	ID      string `json:"id"`
	Address string `json:"address"`
	// In DER.
	Authority   []byte `json:"authority"`
	Certificate []byte `json:"certificate"`
	Key         []byte `json:"key"` // an Ed25519 seed

	roots *x509.CertPool
}

func (id *identity) raftDir(store string) string { return filepath.Join(store, "raft-"+id.ID) }

func readIdentity(dir string) (*identity, error) {
	name := filepath.Join(dir, ledger.NodeFile)
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoNode
	} else if err != nil {
		return nil, err
	}
	id := new(identity)
	if err = json.Unmarshal(text, id); id.Format > nodeFormat {
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d; use a newer release", name, id.Format, nodeFormat)
	}
	if err != nil || len(id.Key) != ed25519.SeedSize || id.trust() != nil {
		return nil, fmt.Errorf("%s is damaged; remove this node from its cluster, and join a new one", name)
	}
	return id, nil
}

func (id *identity) write(dir string) error {
	text, err := json.Marshal(id)
	if err != nil {
		return err
	}
	return ledger.WriteFile(vfs.Default, dir, ledger.NodeFile, string(text)+"\n")
}

func (id *identity) trust() error {
	root, err := x509.ParseCertificate(id.Authority)
	if err == nil {
		id.roots = x509.NewCertPool()
		id.roots.AddCert(root)
	}
	return err
}

// tls is for both ends of a connection, each of which must show the authority's signature.
func (id *identity) tls(protocols ...string) *tls.Config {
	return &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{id.Certificate}, PrivateKey: ed25519.NewKeyFromSeed(id.Key)}},
		RootCAs:      id.roots, ServerName: serverName,
		ClientCAs: id.roots, ClientAuth: tls.RequireAndVerifyClientCert,
		MinVersion: tls.VersionTLS13, NextProtos: protocols, DynamicRecordSizingDisabled: true,
	}
}

// authority signs the certificates of one cluster.
type authority struct {
	root *x509.Certificate
	key  ed25519.PrivateKey
}

// template is valid at any time, so that no wrong clock or forgotten date can part the nodes.
func template(name string) *x509.Certificate {
	return &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: time.Unix(0, 0), NotAfter: time.UnixMilli(kernel.MaxTime),
		KeyUsage: x509.KeyUsageDigitalSignature, BasicConstraintsValid: true,
	}
}

func newAuthority() (authority, error) {
	public, key, _ := ed25519.GenerateKey(nil) // fails only with a reader of its own
	root := template("AgentVector cluster " + newID())
	root.IsCA, root.MaxPathLenZero, root.KeyUsage = true, true, x509.KeyUsageCertSign
	der, err := x509.CreateCertificate(rand.Reader, root, root, public, key)
	if err == nil {
		root, err = x509.ParseCertificate(der)
	}
	return authority{root, key}, err
}

func (a authority) write(dir string) error {
	key, err := x509.MarshalPKCS8PrivateKey(a.key)
	if err != nil {
		return err
	}
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.root.Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	return ledger.WriteFile(vfs.Default, dir, KeyFile, string(text))
}

func readAuthority(text []byte) (authority, error) {
	pair, err := tls.X509KeyPair(text, text)
	key, ours := pair.PrivateKey.(ed25519.PrivateKey)
	if err != nil || !ours || !pair.Leaf.IsCA {
		return authority{}, fmt.Errorf("the key is not the %s that av cluster init made", KeyFile)
	}
	return authority{pair.Leaf, key}, nil
}

func (a authority) issue(name, address string) (*identity, error) {
	public, key, _ := ed25519.GenerateKey(nil)
	leaf := template(name)
	leaf.DNSNames, leaf.ExtKeyUsage = []string{serverName}, []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	der, err := x509.CreateCertificate(rand.Reader, leaf, a.root, public, a.key)
	if err != nil {
		return nil, err
	}
	id := &identity{Format: nodeFormat, ID: name, Address: address, Authority: a.root.Raw, Certificate: der, Key: key.Seed()}
	return id, id.trust()
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

// checkAddress returns the one spelling of an address at which other nodes could reach this one.
func checkAddress(address string) (string, error) {
	host, port, err := net.SplitHostPort(strings.ToLower(strings.TrimSpace(address)))
	number, _ := strconv.ParseUint(port, 10, 16)
	if ip := net.ParseIP(host); err != nil || host == "" || strings.ContainsAny(host, "/@ ") || ip.IsUnspecified() || number == 0 || port != strconv.FormatUint(number, 10) {
		return "", fmt.Errorf("%q is no address for a node: write the HOST:PORT at which the others reach it, such as 10.0.0.1:7401", address)
	}
	return net.JoinHostPort(host, port), nil
}
