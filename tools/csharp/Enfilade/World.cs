// Making, stepping and copying worlds.

#nullable enable
using System;
using System.Text;
using static Enfilade.Native;

namespace Enfilade
{
    /// <summary>
    /// A simulation. Each method is the C function of the same name, which enfilade.h describes. One that
    /// fills a span writes what fits, and returns how many there are.
    /// </summary>
    public sealed unsafe partial class World : Owner<EnfiladeWorld>
    {
        World(EnfiladeWorld* world) : base(world) { }

        private protected override void Free(EnfiladeWorld* world) => enfilade_world_free(world);

        public static World New(EnfiladeSettings settings, ReadOnlySpan<float> heights = default, string[]? catalogs = null)
        {
            Same(checked((int)((ulong)settings.terrain_columns * settings.terrain_rows)), heights.Length, nameof(heights));
            using var paths = new Texts(catalogs);
            EnfiladeWorld* world;
            fixed (float* heights_ = heights)
                Check(enfilade_world_new(&settings, Size<EnfiladeSettings>(), paths.Pointer, paths.Count, heights_, &world));
            return new World(world);
        }

        public static World FromScenario(EnfiladeSettings settings, string nameOrPath, params string[] overrides)
        {
            using var texts = new Texts(overrides);
            EnfiladeWorld* world;
            fixed (byte* name = Utf8(nameOrPath))
                Check(enfilade_world_from_scenario(&settings, Size<EnfiladeSettings>(), name, texts.Pointer,
                    texts.Count, &world));
            return new World(world);
        }

        public static World Load(EnfiladeSettings settings, ReadOnlySpan<byte> bytes)
        {
            EnfiladeWorld* world;
            fixed (byte* bytes_ = bytes)
                Check(enfilade_world_load(&settings, Size<EnfiladeSettings>(), bytes_, (nuint)bytes.Length, &world));
            return new World(world);
        }

        public static World FromReplay(EnfiladeSettings settings, ReadOnlySpan<byte> bytes)
        {
            EnfiladeWorld* world;
            fixed (byte* bytes_ = bytes)
                Check(enfilade_world_from_replay(&settings, Size<EnfiladeSettings>(), bytes_, (nuint)bytes.Length, &world));
            return new World(world);
        }

        public void Step()
        {
            using var world = Borrow();
            Check(enfilade_step(world));
        }

        public void Seek(ulong tick)
        {
            using var world = Borrow();
            Check(enfilade_seek(world, tick));
        }

        public void SetEventMask(uint mask)
        {
            using var world = Borrow();
            Check(enfilade_set_event_mask(world, mask));
        }

        public ulong Tick()
        {
            using var world = Borrow();
            ulong result;
            Check(enfilade_tick(world, &result));
            return result;
        }

        public ulong StateHash()
        {
            using var world = Borrow();
            ulong result;
            Check(enfilade_state_hash(world, &result));
            return result;
        }

        public EnfiladeWorldStatus Status()
        {
            using var world = Borrow();
            EnfiladeWorldStatus result;
            Check(enfilade_world_status(world, &result, Size<EnfiladeWorldStatus>()));
            return result;
        }

        public bool IsDecided()
        {
            using var world = Borrow();
            uint result;
            Check(enfilade_is_decided(world, &result));
            return result != 0;
        }

        public ulong Counter(string name)
        {
            using var world = Borrow();
            ulong result;
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_counter(world, name_, &result));
            return result;
        }

        public void ResetCounters()
        {
            using var world = Borrow();
            Check(enfilade_reset_counters(world));
        }

        public bool? HashWasVerified()
        {
            using var world = Borrow();
            int verified;
            Check(enfilade_hash_was_verified(world, &verified));
            return verified == ENFILADE_NONE ? (bool?)null : verified != 0;
        }

        public ulong Apply(string command)
        {
            using var world = Borrow();
            ulong result;
            fixed (byte* command_ = Utf8(command))
                Check(enfilade_apply(world, command_, &result));
            return result;
        }

        public string Describe(string kind, ulong id)
        {
            using var world = Borrow();
            nuint length;
            fixed (byte* kind_ = Utf8(kind))
                Check(enfilade_describe(world, kind_, id, null, 0, &length));
            var text = new byte[length + 1];
            fixed (byte* kind_ = Utf8(kind))
            fixed (byte* text_ = text)
                Check(enfilade_describe(world, kind_, id, text_, length + 1, &length));
            return Encoding.UTF8.GetString(text, 0, (int)length);
        }

        public Checkpoint Checkpoint()
        {
            using var world = Borrow();
            EnfiladeCheckpoint* made = null;
            Check(enfilade_checkpoint(world, &made));
            return new Checkpoint(made);
        }

        /// <summary>Uses the buffers of an earlier checkpoint again.</summary>
        public void CheckpointInto(Checkpoint checkpoint)
        {
            using var world = Borrow();
            using var lease = checkpoint.Borrow();
            EnfiladeCheckpoint* buffers = lease;
            Check(enfilade_checkpoint(world, &buffers));
        }

        public void Restore(Checkpoint checkpoint)
        {
            using var world = Borrow();
            using var lease = checkpoint.Borrow();
            Check(enfilade_restore(world, lease));
        }

        public byte[] Save()
        {
            using var world = Borrow();
            byte* bytes;
            nuint length;
            Check(enfilade_save(world, &bytes, &length));
            return Take(bytes, length);
        }

        public byte[] Replay()
        {
            using var world = Borrow();
            byte* bytes;
            nuint length;
            Check(enfilade_replay(world, &bytes, &length));
            return Take(bytes, length);
        }

        public void StartRecording(uint hashInterval = 32)
        {
            using var world = Borrow();
            Check(enfilade_start_recording(world, hashInterval));
        }

        public void StopRecording()
        {
            using var world = Borrow();
            Check(enfilade_stop_recording(world));
        }
    }

    /// <summary>A world's state at one moment, in memory.</summary>
    public sealed unsafe class Checkpoint : Owner<EnfiladeCheckpoint>
    {
        internal Checkpoint(EnfiladeCheckpoint* checkpoint) : base(checkpoint) { }

        private protected override void Free(EnfiladeCheckpoint* checkpoint) => enfilade_checkpoint_free(checkpoint);
    }
}
