<category name="Mali Vertex Processor">
<event event="0x01" title="A" name="b c" description="d &amp; e"/>
<event counter="ARM_Mali-T62x_GPU_ACTIVE" title="F" name="g" units="h" multiplier="16"/>
<event counter="ARM_Mali-T62x_GPU_ACTIVE" title="F" name="i"/>
</category>
