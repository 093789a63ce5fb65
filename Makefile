.PHONY: build test race lint bench

# build puts av and avreplay in bin/.
build:
	go build -o bin/ ./cmd/av ./cmd/avreplay

test:
	go test ./...

# race runs the packages that have goroutines under the race detector.
race:
	go test -race . ./internal/ledger ./internal/api -skip PowerCut
	go test -race ./kernel -run Goroutines

# lint needs golangci-lint 2 on the PATH.
lint:
	go vet ./... && golangci-lint run ./...
	cd bench && go vet ./... && golangci-lint run ./...

# bench takes a few minutes, and wants a machine that is otherwise idle.
bench:
	cd bench && go run .
