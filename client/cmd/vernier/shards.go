package main

import (
	"errors"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/ledger"
)

func (v *verdictReport) writeShard(l *ledger.Ledger, run *ledger.Run) error {
	if v.shardFile == "" {
		return nil
	}
	err := l.WriteShard(run, v.shardFile)
	if _, looser := errors.AsType[*ledger.LooserError](err); looser {
		v.Complain(v.shardFile + " was not written: the project is looser than its lock file")
		return nil // the verdict names each loosening, and fails
	}
	return err
}

// finishShards ends a gate that ran in shards.
func (v *verdictReport) finishShards(l *ledger.Ledger, files []string) error {
	if len(files) == 0 {
		return exit.Usagef("--merge needs the files that vernier gate --shard I/N --out FILE wrote")
	}
	status, err := l.MergeShards(files...)
	if err != nil {
		return err
	}
	run, err := status.AsRun(ledger.Choice{})
	if err != nil {
		return err
	}
	return v.finish(l, run)
}
