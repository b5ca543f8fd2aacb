// Command etcd is the etcd that scripts/live runs. It has a module of its own
// because the oracle's Kubernetes modules need the API packages of a later etcd.
package main

import (
	"os"

	"go.etcd.io/etcd/server/v3/etcdmain"
)

func main() {
	etcdmain.Main(os.Args)
}
