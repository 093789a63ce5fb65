package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	etcd "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
)

// startEtcd runs three members with their default settings, and returns etcd's own
// gRPC client, which is quicker than its HTTP gateway, connected to the leader.
func startEtcd(scratch string) (leader *etcd.Client, version string, processes []*exec.Cmd) {
	if _, err := exec.LookPath("etcd"); err != nil {
		log.Panic("this suite needs etcd on the PATH; conda-forge has it")
	}
	var clients, peers, members []string
	for i := range 3 {
		clients, peers = append(clients, "http://"+freeAddress()), append(peers, "http://"+freeAddress())
		members = append(members, fmt.Sprintf("m%d=%s", i, peers[i]))
	}
	for i := range members {
		cmd := exec.Command("etcd", "--name", fmt.Sprint("m", i), "--data-dir", must(os.MkdirTemp(scratch, "etcd")),
			"--listen-client-urls", clients[i], "--advertise-client-urls", clients[i],
			"--listen-peer-urls", peers[i], "--initial-advertise-peer-urls", peers[i], "--initial-cluster", strings.Join(members, ","))
		check(cmd.Start())
		processes = append(processes, cmd)
	}
	for i, deadline := 0, time.Now().Add(time.Minute); time.Now().Before(deadline); i++ {
		url := clients[i%len(clients)]
		c := must(etcd.New(etcd.Config{Endpoints: []string{url}, Logger: zap.NewNop()}))
		soon, cancel := context.WithTimeout(ctx, time.Second)
		s, err := c.Status(soon, url)
		if cancel(); err == nil && s.Leader == s.Header.MemberId {
			return c, s.Version, processes
		}
		_ = c.Close()
		time.Sleep(100 * time.Millisecond)
	}
	stop(processes...)
	panic("etcd elected no leader")
}

func freeAddress() string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	defer l.Close()
	return l.Addr().String()
}
