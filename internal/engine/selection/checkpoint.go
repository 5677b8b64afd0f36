package selection

import (
	"bytes"
	"context"
	"encoding/gob"
)

// Checkpoints keeps finished tasks, so that another attempt or another shard need not repeat them.
type Checkpoints interface {
	Load(ctx context.Context, key string) (data []byte, found bool, err error)
	Save(ctx context.Context, key string, data []byte) error
}

// load returns nil if there are no checkpoints, or if the one at key is missing or does not decode.
func load[T any](ctx context.Context, checkpoints Checkpoints, key string) (*T, error) {
	if checkpoints == nil {
		return nil, nil //nolint:nilnil // there is none
	}
	data, found, err := checkpoints.Load(ctx, key)
	if result := new(T); found && err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(result) == nil {
		return result, nil
	}
	return nil, err
}

func save(ctx context.Context, checkpoints Checkpoints, key string, result any) error {
	if checkpoints == nil {
		return nil
	}
	var saved bytes.Buffer
	if err := gob.NewEncoder(&saved).Encode(result); err != nil {
		return err
	}
	return checkpoints.Save(ctx, key, saved.Bytes())
}
