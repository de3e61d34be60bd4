// Controllers, orders, routes, packets, scripts and animation.

#nullable enable
using System;
using System.Numerics;
using System.Text;
using static Enfilade.Native;

namespace Enfilade
{
    public sealed unsafe partial class World
    {
        public int Controller(string name)
        {
            using var world = Borrow();
            int result;
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_controller(world, name_, &result));
            return result;
        }

        public string ControllerName(int controller)
        {
            using var world = Borrow();
            nuint length;
            Check(enfilade_controller_name(world, controller, null, 0, &length));
            var text = new byte[length + 1];
            fixed (byte* text_ = text)
                Check(enfilade_controller_name(world, controller, text_, length + 1, &length));
            return Encoding.UTF8.GetString(text, 0, (int)length);
        }

        public void SetControllers(ReadOnlySpan<ulong> units, int controller)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
                Check(enfilade_set_controllers(world, units_, (nuint)units.Length, controller));
        }

        public void Order(ReadOnlySpan<ulong> units, string name, ReadOnlySpan<Vector2> points = default,
            ulong unit = 0, float? amount = null, string? text = null)
        {
            using var world = Borrow();
            float number = amount ?? 0;
            fixed (ulong* units_ = units)
            fixed (byte* name_ = Utf8(name))
            fixed (Vector2* points_ = points)
            fixed (byte* text_ = Utf8(text))
                Check(enfilade_order(world, units_, (nuint)units.Length, name_, (float*)points_,
                    (nuint)points.Length, unit, amount == null ? null : &number, text_));
        }

        public int OrderSelection(ReadOnlySpan<ulong> units, string name,
            ReadOnlySpan<Vector2> points = default, ulong unit = 0, float? amount = null, string? text = null,
            bool isQueued = false)
        {
            using var world = Borrow();
            float number = amount ?? 0;
            nuint count;
            fixed (ulong* units_ = units)
            fixed (byte* name_ = Utf8(name))
            fixed (Vector2* points_ = points)
            fixed (byte* text_ = Utf8(text))
                Check(enfilade_order_selection(world, units_, (nuint)units.Length, name_, (float*)points_,
                    (nuint)points.Length, unit, amount == null ? null : &number, text_, isQueued ? 1u : 0u,
                    &count));
            return (int)count;
        }

        public void Wake(ulong pawn)
        {
            using var world = Borrow();
            Check(enfilade_wake(world, pawn));
        }

        public int FindRoute(Vector2 from, Vector2 to, float radius, Span<Vector2> into, out bool arrives,
            EnfiladeBody? body = null)
        {
            using var world = Borrow();
            var walker = body ?? Defaults.Body;
            uint isWhole;
            nuint count;
            fixed (Vector2* into_ = into)
                Check(enfilade_find_route(world, (float*)&from, (float*)&to, radius, &walker,
                    Size<EnfiladeBody>(), (float*)into_, (nuint)into.Length, &count, &isWhole));
            arrives = isWhole != 0;
            return (int)count;
        }

        public bool IsReachable(Vector2 from, Vector2 to, float radius, EnfiladeBody? body = null)
        {
            using var world = Borrow();
            var walker = body ?? Defaults.Body;
            uint result;
            Check(enfilade_is_reachable(world, (float*)&from, (float*)&to, radius, &walker,
                Size<EnfiladeBody>(), &result));
            return result != 0;
        }

        public void SetObservers(ReadOnlySpan<EnfiladeTarget> targets)
        {
            using var world = Borrow();
            fixed (EnfiladeTarget* targets_ = targets)
                Check(enfilade_set_observers(world, targets_, (nuint)targets.Length));
        }

        public int ReadObservers(Span<EnfiladeTarget> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeTarget* into_ = into)
                Check(enfilade_read_observers(world, into_, (nuint)into.Length, &count));
            return (int)count;
        }

        public int ReadPackets(Span<EnfiladePacket> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladePacket* into_ = into)
                Check(enfilade_read_packets(world, into_, Size<EnfiladePacket>(), (nuint)into.Length, &count));
            return (int)count;
        }

        public void Deliver(ReadOnlySpan<ulong> pawns, ReadOnlySpan<EnfiladePacket> packets)
        {
            using var world = Borrow();
            fixed (ulong* pawns_ = pawns)
            fixed (EnfiladePacket* packets_ = packets)
                Check(enfilade_deliver(world, pawns_, packets_, Size<EnfiladePacket>(),
                    Same(pawns.Length, packets.Length, nameof(packets))));
        }

        public void AddScript(string name, string text)
        {
            using var world = Borrow();
            fixed (byte* name_ = Utf8(name))
            fixed (byte* text_ = Utf8(text))
                Check(enfilade_add_script(world, name_, text_));
        }

        public void AddPolicy(string name, ReadOnlySpan<byte> safetensors)
        {
            using var world = Borrow();
            fixed (byte* name_ = Utf8(name))
            fixed (byte* bytes = safetensors)
                Check(enfilade_add_policy(world, name_, bytes, (nuint)safetensors.Length));
        }

        public void Observe(ulong unit, Span<float> into)
        {
            using var world = Borrow();
            Same((int)ENFILADE_OBSERVATION, into.Length, nameof(into));
            fixed (float* into_ = into)
                Check(enfilade_observe(world, unit, into_));
        }

        public void SetNodes(string name, ReadOnlySpan<EnfiladeTarget> targets)
        {
            using var world = Borrow();
            fixed (byte* name_ = Utf8(name))
            fixed (EnfiladeTarget* targets_ = targets)
                Check(enfilade_set_nodes(world, name_, targets_, (nuint)targets.Length));
        }

        public void AddAgent(string json)
        {
            using var world = Borrow();
            fixed (byte* json_ = Utf8(json))
                Check(enfilade_add_agent(world, json_));
        }

        public void SetAgents(ReadOnlySpan<ulong> units, string? name)
        {
            using var world = Borrow();
            fixed (ulong* units_ = units)
            fixed (byte* name_ = Utf8(name))
                Check(enfilade_set_agents(world, units_, (nuint)units.Length, name_));
        }

        public void Play(ulong pawn, string clip, uint channel = 1, float alpha = 1)
        {
            using var world = Borrow();
            fixed (byte* clip_ = Utf8(clip))
                Check(enfilade_play(world, pawn, clip_, channel, alpha));
        }

        public void SetInput(ulong pawn, string input, bool isSet)
        {
            using var world = Borrow();
            fixed (byte* input_ = Utf8(input))
                Check(enfilade_set_input(world, pawn, input_, isSet ? 1u : 0u));
        }

        public int ReadAnimations(Span<EnfiladeAnimation> into)
        {
            using var world = Borrow();
            nuint count;
            fixed (EnfiladeAnimation* into_ = into)
                Check(enfilade_read_animations(world, into_, Size<EnfiladeAnimation>(), (nuint)into.Length, &count));
            return (int)count;
        }
    }
}
