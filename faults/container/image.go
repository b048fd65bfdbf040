package container

import (
	"archive/tar"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/moby/moby/client"
)

// imageOf returns an image that holds a binary, or for "" the running one, and nothing but what it needs.
func (d *Docker) imageOf(ctx context.Context, binary string) (string, error) {
	d.building.Lock()
	defer d.building.Unlock()
	if name, built := d.images[binary]; built {
		return name, nil
	}
	engine, err := d.api.ServerVersion(ctx, client.ServerVersionOptions{})
	if err != nil {
		return "", fmt.Errorf("the engine's version: %w", err)
	}
	files, err := filesOf(ctx, binary, engine.Arch)
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("skilldrill-stub:%s-%d", d.session, len(d.images))
	if err := d.create(ctx, func(ctx context.Context) error { return d.importImage(ctx, name, files) }); err != nil {
		return "", fmt.Errorf("image of the stub server: %w", err)
	}
	d.images[binary] = name
	return name, nil
}

// importImage makes what FROM scratch and COPY would. Unlike a build, an import leaves no images
// of steps behind, and asks for no registry's credentials.
func (d *Docker) importImage(ctx context.Context, name string, files map[string]string) error {
	changes := []string{`ENTRYPOINT ["` + binaryPath + `"]`, "ENV LD_LIBRARY_PATH=" + libraryFolder, "USER 65534"}
	for label, value := range d.labels() {
		changes = append(changes, fmt.Sprintf("LABEL %s=%q", label, value))
	}
	archive, writer := io.Pipe()
	defer archive.Close()
	go func() { writer.CloseWithError(writeArchive(writer, files)) }()
	progress, err := d.api.ImageImport(ctx, client.ImageImportSource{Source: archive, SourceName: "-"}, name, client.ImageImportOptions{Changes: changes})
	if err != nil {
		return err
	}
	defer progress.Close()
	said, err := io.ReadAll(progress)
	if _, missing := d.api.ImageInspect(ctx, name); missing != nil {
		return fmt.Errorf("%w; the engine said %.500q", missing, said)
	}
	return err
}

// writeArchive packs files, which are paths on this machine by their paths in the image.
func writeArchive(w io.Writer, files map[string]string) error {
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := addFile(archive, name, files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

func addFile(archive *tar.Writer, name, source string) error {
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if err := archive.WriteHeader(&tar.Header{Name: name[1:], Mode: 0o755, Size: info.Size()}); err != nil {
		return err
	}
	_, err = io.Copy(archive, file)
	return err
}
