// Preloaded into children. The channel to the parent closes however the parent ends.
const end = () => process.kill(process.pid, 'SIGKILL');

if (process.connected === false) end();
process.on('disconnect', end);
process.channel?.unref();
