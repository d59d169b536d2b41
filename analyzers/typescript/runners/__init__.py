"""How a JavaScript or TypeScript test is run: by the script or config that takes it in, narrowed to the file."""
