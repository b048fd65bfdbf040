package container

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/moby/moby/client"
)

// Everything that is made carries both labels, and only what carries them is ever removed.
const (
	sessionLabel = "skilldrill.session" // one Connect
	ownerLabel   = "skilldrill.owner"   // its process
)

func (d *Docker) labels() map[string]string {
	return map[string]string{sessionLabel: d.session, ownerLabel: machine() + strconv.Itoa(os.Getpid())}
}

// machine names the space in which this process's id means something. An engine may be shared
// by several machines, or by jobs that are containers themselves.
func machine() string {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid") // only Linux has one
	return host + "/" + strings.Trim(namespace, "pid:[]") + "/"
}

// abandoned reports whether the labels are those of a process on this machine that has ended.
func abandoned(labels map[string]string) bool {
	number, here := strings.CutPrefix(labels[ownerLabel], machine())
	id, err := strconv.Atoi(number)
	if !here || err != nil || id <= 0 {
		return false
	}
	process, err := os.FindProcess(id)
	if err != nil {
		return true
	}
	defer func() { _ = process.Release() }()
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// remove removes the containers and images that have a label, and that doomed picks.
func (d *Docker) remove(ctx context.Context, label string, doomed func(labels map[string]string) bool) error {
	filters := client.Filters{}.Add("label", label)
	containers, err := d.api.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: filters})
	for _, found := range containers.Items {
		if doomed(found.Labels) {
			err = errors.Join(err, d.removeContainer(ctx, found.ID))
		}
	}
	images, listErr := d.api.ImageList(ctx, client.ImageListOptions{Filters: filters})
	for _, found := range images.Items {
		if doomed(found.Labels) {
			_, removeErr := d.api.ImageRemove(ctx, found.ID, client.ImageRemoveOptions{Force: true, PruneChildren: true})
			err = errors.Join(err, removeErr)
		}
	}
	if err = errors.Join(err, listErr); err != nil {
		return fmt.Errorf("removing what has the label %s: %w", label, err)
	}
	return nil
}

func (d *Docker) removeContainer(ctx context.Context, id string) error {
	_, err := d.api.ContainerRemove(ctx, id, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
	return err
}
