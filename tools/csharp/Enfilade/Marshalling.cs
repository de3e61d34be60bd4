// Checks and conversions that every call shares. With these, no span can be overrun.

#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;
using static Enfilade.Native;

namespace Enfilade
{
    public static unsafe partial class Native
    {
        /// <summary>The library's version, such as 1.2.3.</summary>
        public static string Version => Text(enfilade_version())!;

        /// <summary>The name of an <c>ENFILADE_OUTCOME_</c>, or null if there is none.</summary>
        public static string? OutcomeName(uint outcome) => Text(enfilade_outcome_name(outcome));

        internal static void Check(int status)
        {
            if (status != ENFILADE_OK) throw new EnfiladeException(status, Text(enfilade_error_message())!);
        }

        internal static int Index(int index, int length) =>
            (uint)index < (uint)length ? index : throw new IndexOutOfRangeException();

        internal static nuint Size<T>() where T : unmanaged => (nuint)sizeof(T);

        /// <summary>The length that two lists share. One that is optional may also be empty.</summary>
        internal static nuint Same(int count, int other, string name, bool isOptional = false) =>
            other == count || (isOptional && other == 0)
                ? (nuint)count
                : throw new ArgumentException($"it has {other} items; expected {count}", name);

        internal static string? Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        internal static byte[]? Utf8(string? text) =>
            text == null ? null
            : text.Contains("\0", StringComparison.Ordinal) ? throw new ArgumentException("the text holds a zero")
            : Encoding.UTF8.GetBytes(text + "\0");

        /// <summary>Copies a save or a replay, and frees it.</summary>
        internal static byte[] Take(byte* bytes, nuint length)
        {
            try { return new ReadOnlySpan<byte>(bytes, checked((int)length)).ToArray(); }
            finally { enfilade_save_free(bytes, length); }
        }
    }

    /// <summary>A list of strings in native memory.</summary>
    internal readonly unsafe ref struct Texts
    {
        readonly byte* block;
        public readonly nuint Count;

        public byte** Pointer => (byte**)block;

        public Texts(string[]? texts)
        {
            var encoded = Array.ConvertAll(texts ?? Array.Empty<string>(), text => Utf8(text ?? "")!);
            int offset = encoded.Length * sizeof(byte*), size = offset;
            foreach (var text in encoded) size = checked(size + text.Length);
            block = (byte*)Marshal.AllocHGlobal(size);
            Count = (nuint)encoded.Length;
            for (int index = 0; index < encoded.Length; offset += encoded[index++].Length)
            {
                Pointer[index] = block + offset;
                Marshal.Copy(encoded[index], 0, (IntPtr)Pointer[index], encoded[index].Length);
            }
        }

        public void Dispose() => Marshal.FreeHGlobal((IntPtr)block);
    }
}
