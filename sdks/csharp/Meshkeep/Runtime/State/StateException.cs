using System;
using System.Reflection;

namespace Meshkeep
{
    /// <summary>A value cannot be saved or loaded exactly.</summary>
    public sealed class StateException : ArgumentException
    {
        /// <summary>Says which value, and why.</summary>
        public StateException(string message, Exception? cause = null)
            : base(message, cause)
        {
        }

        internal static StateException Null() => new("it is null, which its type does not allow; give it a value, or declare it with a '?'");

        internal static StateException At(string where, Exception thrown)
        {
            Exception cause = thrown is TargetInvocationException { InnerException: { } inner } ? inner : thrown;
            return new StateException($"{where}: {(cause is StateException ? "" : cause.GetType().Name + ": ")}{cause.Message}", cause);
        }
    }
}
